/* Calls the function in commutator.mlir, through the header that crt-compile wrote for it. */
#include "commutator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  /* Their commutator is diag(2^124, -2^124). */
  int64_t a[2][2] = {{0, INT64_C(1) << 62}, {0, 0}};
  int64_t b[2][2] = {{0, 0}, {INT64_C(1) << 62, 0}};
  int64_t c[2][2][3];
  crt_matrix aMatrix = crt_dense(a, CRT_INT64, CRT_HOST, 2, 2, 1);
  crt_matrix bMatrix = crt_dense(b, CRT_INT64, CRT_HOST, 2, 2, 1);
  crt_matrix cMatrix = crt_dense(c, CRT_INT64, CRT_HOST, 2, 2, 3);

  crt_context *context = NULL;
  crt_status status = crt_create(NULL, &context);
  if (status == CRT_OK)
    status = commutator(context, &aMatrix, &bMatrix, &cMatrix, NULL);
  crt_destroy(context);
  if (status != CRT_OK) {
    fprintf(stderr, "crtgemm: %s\n", crt_last_error());
    return EXIT_FAILURE;
  }

  printf("diagonal / 2^64: %" PRId64 " %" PRId64 "\n", c[0][0][1], c[1][1][1]);
  return c[0][0][1] == INT64_C(1) << 60 && c[1][1][1] == -c[0][0][1] ? EXIT_SUCCESS : EXIT_FAILURE;
}
