/* Traps in a function that clang keeps and wopt inlines, so the trace has one frame. */
#include <stdio.h>

__attribute__((noinline)) static int checked(int count)
{
    if (count < 2)
        __builtin_trap();
    return count * 3;
}

int main(int argc, char **argv)
{
    return checked(argc) + puts(argv[1]);
}
