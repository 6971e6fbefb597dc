/* A calculator in reverse Polish notation: `calculator 3 dup x 4 dup x + sqrt` prints 5. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SIZE = 64 };

static double stack[STACK_SIZE];
static size_t height;

static _Noreturn void stop(const char *reason)
{
    fprintf(stderr, "calculator: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void push(double value)
{
    if (height == STACK_SIZE)
        stop("too many numbers");
    stack[height++] = value;
}

static double pop(void)
{
    if (height == 0)
        stop("too few numbers");
    return stack[--height];
}

static void add(void)
{
    push(pop() + pop());
}

static void multiply(void)
{
    push(pop() * pop());
}

static void root(void)
{
    push(sqrt(pop()));
}

static void duplicate(void)
{
    double value = pop();
    push(value);
    push(value);
}

static const struct {
    const char *name;
    void (*run)(void);
} operations[] = {{"+", add}, {"x", multiply}, {"sqrt", root}, {"dup", duplicate}};

static void evaluate(const char *word)
{
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        if (strcmp(word, operations[i].name) == 0) {
            operations[i].run();
            return;
        }
    }
    char *end = NULL;
    push(strtod(word, &end));
    if (end == word || *end)
        stop("expected a number, +, x, sqrt or dup");
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        evaluate(argv[i]);
    printf("%g\n", pop());
    return EXIT_SUCCESS;
}
