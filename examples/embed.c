/* Optimizing with the library: cc embed.c $(pkg-config --cflags --libs wopt) */
#include <wopt.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    const char *module = "(func (export \"answer\") (result i32)"
                         "  (i32.mul (i32.const 6) (i32.const 7)))";
    const char *flags[] = {"-O2", "--emit-text"};

    WoptJob *job = wopt_new(flags, sizeof flags / sizeof flags[0]);
    wopt_set(job, WOPT_INPUT, module, strlen(module));
    WoptStatus status = wopt_run(job);
    if (status == WOPT_OK) {
        WoptBytes output = wopt_get(job, WOPT_OUTPUT);
        fwrite(output.data, 1, output.size, stdout);
    } else {
        fprintf(stderr, "%s\n", wopt_error(job));
    }
    wopt_free(job);
    return status == WOPT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
