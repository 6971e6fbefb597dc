/* The public interface: results and errors as values, several threads, and faults. */
#include "wopt.h"

#include "../faults/faults.h"
#include "harness.h"

#include <pthread.h>

static const char program[] =
    "(module (memory 1) (table funcref (elem $double $store)) (data (i32.const 8) \"data\")\n"
    "  (func $double (param i32) (result i32) (i32.mul (local.get 0) (i32.const 2)))\n"
    "  (func $store (param i32) (result i32) (i32.store (local.get 0) (i32.const 1)) (local.get "
    "0))\n"
    "  (func (export \"f\") (param i32) (result i32)\n"
    "    (call_indirect (param i32) (result i32) (i32.extend8_s (local.get 0)) (i32.const 0))))";

#define NEW_JOB(...)                                                                               \
    wopt_new((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static WoptStatus run_on(WoptJob *job, const char *text)
{
    wopt_set(job, WOPT_INPUT, text, strlen(text));
    return wopt_run(job);
}

static Bytes part(const WoptJob *job, WoptPart which)
{
    WoptBytes bytes = wopt_get(job, which);
    return (Bytes){bytes.data, bytes.size};
}

static bool contains(Bytes bytes, const char *text)
{
    return memmem(bytes.data, bytes.size, text, strlen(text)) != NULL;
}

START_TEST(gives_output_and_report)
{
    WoptJob *job = NEW_JOB("--signext-lowering", "-S", "--gufa");
    ck_assert_int_eq(run_on(job, program), WOPT_OK);
    ck_assert_str_eq(wopt_error(job), "");
    ck_assert(contains(part(job, WOPT_OUTPUT), "i32.shr_s"));
    ck_assert(contains(part(job, WOPT_REPORT), "\"signext-lowering\""));
    ck_assert(contains(part(job, WOPT_MESSAGES), "--gufa"));
    ck_assert_uint_eq(part(job, WOPT_PRINTED).size, 0);
    wopt_free(job);
}
END_TEST

START_TEST(names_files_and_copies_arguments)
{
    char input[] = "in.wasm";
    WoptJob *job = NEW_JOB(input, "-o", "out.wasm", "-ism=in.map", "--report", "-");
    input[0] = '?';
    ck_assert_str_eq(wopt_path(job, WOPT_INPUT), "in.wasm");
    ck_assert_str_eq(wopt_path(job, WOPT_OUTPUT), "out.wasm");
    ck_assert_str_eq(wopt_path(job, WOPT_INPUT_MAP), "in.map");
    ck_assert_str_eq(wopt_path(job, WOPT_REPORT), "-");
    ck_assert_ptr_null(wopt_path(job, WOPT_OUTPUT_MAP));
    ck_assert_ptr_null(wopt_path(job, WOPT_PRINTED));
    wopt_free(job);
}
END_TEST

START_TEST(bad_arguments_are_a_value)
{
    WoptJob *job = NEW_JOB("--asyncify", "in.wasm");
    ck_assert_ptr_null(wopt_path(job, WOPT_INPUT));
    ck_assert_int_eq(run_on(job, program), WOPT_BAD_ARGUMENTS);
    ck_assert(contains(bytes_of(wopt_error(job)), "not supported"));
    wopt_free(job);
}
END_TEST

START_TEST(runs_again_after_bad_input)
{
    WoptJob *job = wopt_new(NULL, 0);
    ck_assert_int_eq(run_on(job, program), WOPT_OK);
    ck_assert_int_eq(run_on(job, "(func\n (drop (i32.eqz (i64.const 0))))"), WOPT_BAD_INPUT);
    ck_assert(bytes_start_with(bytes_of(wopt_error(job)), "<input>:2:"));
    ck_assert_uint_eq(part(job, WOPT_OUTPUT).size, 0);
    ck_assert_int_eq(run_on(job, program), WOPT_OK);
    ck_assert(contains(part(job, WOPT_OUTPUT), "asm"));
    wopt_free(job);
}
END_TEST

static void note_progress(void *argument, unsigned done, unsigned total)
{
    ck_assert_uint_le(done, total);
    *(bool *)argument = done == total;
}

START_TEST(progress_ends_at_the_total)
{
    bool has_ended = false;
    WoptJob *job = NEW_JOB("-O2");
    wopt_on_progress(job, note_progress, &has_ended);
    ck_assert_int_eq(run_on(job, program), WOPT_OK);
    ck_assert(has_ended);
    wopt_free(job);
}
END_TEST

static void *optimize_program(void *argument)
{
    (void)argument;
    WoptJob *job = NEW_JOB("-O2", "--signext-lowering", "--summary", "-j2");
    run_on(job, program);
    return job;
}

START_TEST(jobs_run_side_by_side)
{
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, optimize_program, NULL), 0);
    WoptJob *alone = optimize_program(NULL);
    ck_assert_str_eq(wopt_error(alone), "");
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *job = NULL;
        pthread_join(threads[i], &job);
        ck_assert(bytes_equal(part(job, WOPT_OUTPUT), part(alone, WOPT_OUTPUT)));
        wopt_free(job);
    }
    wopt_free(alone);
}
END_TEST

typedef struct Trial {
    WoptStatus status;
    bool has_met_fault, names_cause, recovers, leaks;
} Trial;

/* Check's assertions allocate, so there are none in here. */
static Trial run_with_fault(atomic_long *countdown, long nth, const char *plan, const char *threads,
                            const char *cause, Bytes expected)
{
    long live_blocks = faults.live_blocks;
    *countdown = nth;
    WoptJob *job = NEW_JOB(plan, "--signext-lowering", "-S", "--summary", threads);
    bool was_set_up = *countdown > 0;
    Trial trial = {.status = run_on(job, program)};
    trial.has_met_fault = *countdown <= 0;
    *countdown = 0;
    trial.names_cause = contains(bytes_of(wopt_error(job)), cause);
    trial.recovers =
        !was_set_up || (wopt_run(job) == WOPT_OK && bytes_equal(part(job, WOPT_OUTPUT), expected));
    wopt_free(job);
    trial.leaks = faults.live_blocks != live_blocks;
    return trial;
}

/* Fails each call that `countdown` counts in turn, until a run gets by without meeting one. */
static void fail_each(atomic_long *countdown, const char *plan, const char *threads,
                      const char *cause)
{
    WoptJob *sound = NEW_JOB(plan, "--signext-lowering", "-S");
    ck_assert_int_eq(run_on(sound, program), WOPT_OK);
    long nth = 0;
    for (Trial trial = {.has_met_fault = true}; trial.has_met_fault;) {
        trial = run_with_fault(countdown, ++nth, plan, threads, cause, part(sound, WOPT_OUTPUT));
        ck_assert_int_eq(trial.status, trial.has_met_fault ? WOPT_NO_RESOURCES : WOPT_OK);
        ck_assert_msg(trial.names_cause == trial.has_met_fault, "fault %ld: wrong message", nth);
        ck_assert_msg(trial.recovers, "fault %ld: the next run went wrong", nth);
        ck_assert_msg(!trial.leaks, "fault %ld: a leak", nth);
    }
    ck_assert_int_gt(nth, 1);
    wopt_free(sound);
}

START_TEST(survives_each_failed_allocation)
{
    fail_each(&faults.allocations, "-Oz", "-j1", "out of memory");
    fail_each(&faults.allocations, "--dce", "-j3", "out of memory");
}
END_TEST

START_TEST(survives_each_failed_thread)
{
    fail_each(&faults.threads, "-O2", "-j3", "cannot start a thread");
}
END_TEST

int main(void)
{
    return RUN_TESTS("api", gives_output_and_report, names_files_and_copies_arguments,
                     bad_arguments_are_a_value, runs_again_after_bad_input,
                     progress_ends_at_the_total, jobs_run_side_by_side,
                     survives_each_failed_allocation, survives_each_failed_thread);
}
