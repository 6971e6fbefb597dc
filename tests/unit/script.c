/* A script runs what the optimizer made of its modules, and hides none of its faults. */
#include "script/script.h"
#include "passes/pass.h"

#include "harness.h"

static const char path[] = "tests/lit/script/Inputs/sum.wast";

static bool replace_additions(FuncRun *run, Op op)
{
    FOR_NODES (n, run->body)
        if (op_of(run->body, n) == I32_ADD)
            set_op(run->body, n, op);
    return true;
}

static bool give_wrong_answer(FuncRun *run)
{
    return replace_additions(run, I32_SUB);
}

static bool give_wrong_type(FuncRun *run)
{
    return replace_additions(run, I64_ADD);
}

static bool give_up(FuncRun *run)
{
    fail(run->worker->context, FAIL_LIMIT, "too hard");
}

static void expect_run(BodyEditor *editor, uint32_t passed, uint32_t failed, const char *message)
{
    Options *options = parse_options(arena, NULL, 0);
    Pass pass = {.name = "bad", .run_function = editor};
    plan_add_pass(&options->plan, &pass, (Goal){0}, NULL);
    ScriptResult result = run_script(arena, path, &(ScriptOptions){.optimizer = options});
    ck_assert_uint_eq(result.passed, passed);
    ck_assert_uint_eq(result.failed, failed);
    ck_assert_ptr_nonnull(memmem(result.output.data, result.output.size, message, strlen(message)));
}

START_TEST(a_wrong_answer_fails_its_assertion)
{
    expect_run(give_wrong_answer, 0, 1, "sum.wast:2: expected (i32.const 5), got (i32.const 1)");
}
END_TEST

START_TEST(a_rejected_rewrite_is_a_failure)
{
    expect_run(give_wrong_type, 1, 1, "sum.wast:1: the gate rejected what bad made of function 0");
}
END_TEST

START_TEST(a_failed_pass_leaves_no_module)
{
    expect_run(give_up, 0, 2, "sum.wast:1: optimizing the module: ");
}
END_TEST

int main(void)
{
    return RUN_TESTS("script", a_wrong_answer_fails_its_assertion, a_rejected_rewrite_is_a_failure,
                     a_failed_pass_leaves_no_module);
}
