/* Squares a matrix whose square does not fit 64 bits. Build it with
 *   cc -std=c99 square.c $(pkg-config --cflags --libs crtgemm) */
#include <crtgemm/crtgemm.h>

#include <inttypes.h>
#include <stdio.h>

int main(void) {
  int64_t entries[2][2] = {{INT64_C(1) << 62, 1}, {5, 0}};
  uint64_t square[2][2][2];
  crt_matrix a = crt_dense(entries, CRT_INT64, CRT_HOST, 2, 2, 1);
  crt_matrix c = crt_dense(square, CRT_INT64, CRT_HOST, 2, 2, 2);

  crt_context *context = NULL;
  if (crt_create(NULL, &context) != CRT_OK || crt_gemm(context, &a, &a, &c, NULL, NULL) != CRT_OK) {
    fprintf(stderr, "crtgemm: %s\n", crt_last_error());
    crt_destroy(context);
    return 1;
  }
  crt_destroy(context);

  const uint64_t *corner = square[0][0];
  printf("2^124 + 5 = 0x%" PRIx64 "%016" PRIx64 "\n", corner[1], corner[0]);
  return corner[1] == UINT64_C(1) << 60 && corner[0] == 5 ? 0 : 1;
}
