/* The exact Gram matrix X X^T of random 128-bit integers, checked entry by entry with GMP. */
#include <crtgemm/crtgemm.h>
#include <gmp.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { kRows = 200, kColumns = 300, kLimbs = 2 };

static void check(crt_status status) {
  if (status != CRT_OK) {
    fprintf(stderr, "crtgemm: %s\n", crt_last_error());
    exit(EXIT_FAILURE);
  }
}

/* Reads little-endian two's complement: only the top limb has a sign. */
static void readEntry(mpz_t value, const crt_matrix *matrix, int64_t row, int64_t column) {
  const int64_t *limbs =
      (const int64_t *)matrix->data + row * matrix->row_stride + column * matrix->column_stride;
  mpz_set_si(value, limbs[matrix->limbs - 1]);
  for (int64_t limb = matrix->limbs - 2; limb >= 0; --limb) {
    mpz_mul_2exp(value, value, 64);
    mpz_add_ui(value, value, (uint64_t)limbs[limb]);
  }
}

static int countWrongEntries(const crt_matrix *x, const crt_matrix *gram) {
  int wrong = 0;
  mpz_t rest, left, right;
  mpz_inits(rest, left, right, NULL);
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kRows; ++j) {
      readEntry(rest, gram, i, j);
      for (int k = 0; k < kColumns; ++k) {
        readEntry(left, x, i, k);
        readEntry(right, x, j, k);
        mpz_submul(rest, left, right);
      }
      wrong += mpz_sgn(rest) != 0;
    }
  }
  mpz_clears(rest, left, right, NULL);
  return wrong;
}

int main(void) {
  /* The default device would keep so small a product on the CPU. Ask for the GPU first. */
  crt_context *context = NULL;
  if (crt_create(&(crt_context_options){.device = CRT_DEVICE_CUDA}, &context) != CRT_OK)
    check(crt_create(&(crt_context_options){.device = CRT_DEVICE_CPU}, &context));

  static mp_limb_t entries[kRows * kColumns * kLimbs];
  mpn_random(entries, sizeof entries / sizeof *entries);
  crt_matrix x = crt_dense(entries, CRT_INT64, CRT_HOST, kRows, kColumns, kLimbs);
  crt_matrix transpose = crt_transpose(x);

  /* Ask how many limbs the result needs, make room, and multiply. */
  crt_report report;
  check(crt_query(context, &x, &transpose, NULL, NULL, &report));
  int64_t *result = malloc(sizeof *result * kRows * kRows * report.result_limbs);
  if (!result) {
    perror("malloc");
    return EXIT_FAILURE;
  }
  crt_matrix gram = crt_dense(result, CRT_INT64, CRT_HOST, kRows, kRows, report.result_limbs);
  check(crt_gram(context, &x, &gram, NULL, &report));

  int wrong = countWrongEntries(&x, &gram);
  printf("Gram matrix of %d x %d integers of 128 bits\n", kRows, kColumns);
  printf("  device:  %s (%s)\n", report.device == CRT_DEVICE_CUDA ? "GPU" : "CPU",
         report.device_name);
  printf("  result:  %" PRId64 " bits, from %" PRId64 " moduli\n", report.result_bits,
         report.moduli);
  printf("  checked: %d of %d entries equal GMP's\n", kRows * kRows - wrong, kRows * kRows);

  free(result);
  crt_destroy(context);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
