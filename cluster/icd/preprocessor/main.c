// oclab-preprocess, which the driver starts for a source that may have to run in chunks. It is the
// preprocessor of cluster/dpp in a process of its own: see ../preprocess.h. It also gets the
// program's summary from oclab-analyse, if that is there.
#include "dpp.h"
#include "preprocessing.h"
#include "system/child.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void add_summary(preprocess_reply *outcome, const char *expanded)
{
    const char *analyser =
        format("%s/oclab-analyse", dirname(keep(realpath("/proc/self/exe", NULL))));
    if (access(analyser, X_OK) != 0 || access(CLANG, X_OK) != 0) {
        outcome->why_unanalysed = "working out its ranges needs clang, and an oclab that was built "
                                  "with llvm-dev";
        return;
    }
    outcome->why_unanalysed = "its ranges cannot be worked out: it is not plain OpenCL C 1.2";

    int streams[] = {memfd_create("source", MFD_CLOEXEC), memfd_create("summary", MFD_CLOEXEC),
                     open("/dev/null", O_WRONLY | O_CLOEXEC)};
    message source = {(char *)expanded, .size = strlen(expanded)};
    if (!write_message(streams[0], &source) ||
        run_child(&(child){LIST(analyser), .streams = streams}) != 0)
        return;
    outcome->storage = read_message(streams[1]);
    carry_summary(&outcome->storage, &outcome->summary);
    if (!was_well_formed(&outcome->storage))
        outcome->summary = (program_summary){0};
}

static preprocess_reply outcome_of(const dpp_result *result, bool spreads)
{
    preprocess_reply outcome = {result->is_ordinary,     !result->is_ordinary,
                                result->may_use_atomics, result->error,
                                .code = result->code,    .options = result->options};
    if (result->is_ordinary && !spreads)
        return outcome;
    if (result->is_ordinary && result->error) {
        // Its kernels can still be shared, as long as they don't ask about the launch.
        outcome.error = NULL;
        outcome.code = result->expanded;
        outcome.why_unanalysed = "cpp cannot expand its macros on this machine";
    }
    if (!outcome.error && result->expanded)
        add_summary(&outcome, result->expanded);
    // The devices must compile just what was analysed. If nothing was, they get the real source.
    outcome.is_ordinary &= outcome.summary.kernel_count == 0;
    return outcome;
}

int main(void)
{
    oclab_program_name = "oclab-preprocess";
    signal(SIGCHLD, SIG_DFL); // the application may be ignoring its children, but we wait for ours

    message incoming = read_message(STDIN_FILENO);
    preprocess_request asked = {0};
    carry_preprocess_request(&incoming, &asked);
    if (!was_well_formed(&incoming))
        oclab_fail("only the cluster's driver runs this program: use oclab-dpp instead");

    const char *options = format("%s %s %s", asked.checks_ranges ? CHECK_RANGES_OPTION : "",
                                 asked.spreads ? SPREAD_OPTION : "", asked.options);
    dpp_result result = dpp_preprocess(asked.source, "<kernel>", options, asked.extensions);
    preprocess_reply outcome = outcome_of(&result, asked.spreads);

    message outgoing = {0};
    carry_preprocess_reply(&outgoing, &outcome);
    if (!write_message(STDOUT_FILENO, &outgoing))
        oclab_fail("cannot hand the result to the driver");

    message_free(&outgoing);
    message_free(&outcome.storage);
    dpp_free(&result);
    message_free(&incoming);
}
