/* The workloads and the command line. */
#include "arrays.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RASTRIGIN "sum(x^2 - 10*cos(2*pi*x) + 10)"
#define ROSENBROCK "sum(100*(x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2)"

static const char usage[] =
    "Usage: zekit-bench [WORKLOAD...] [OPTION...]\n"
    "\n"
    "  pso-small, de-small   Rastrigin, 64 individuals x 30 dimensions x 1000 generations\n"
    "  pso-large, de-large   4096 x 128 x 100\n"
    "  pso-huge, de-huge     262144 x 256 x 100; only when named\n"
    "  cma                   CMA-ES on Rosenbrock, 256 x 100 x 200, from 0 with a step of 0.5\n"
    "  nsga2-small, nsga2-large\n"
    "                        DTLZ2 with 3 objectives, 100 x 12 x 250 and 10000 x 12 x 10\n"
    "  first-result          from a new process to the answer of pso-small, with a new formula\n"
    "  callback              pso-small with a sum of squares in C: batch, point, ask-tell\n"
    "  launch                an empty kernel and copies; on CUDA, beside the bare driver\n"
    "  bandwidth             y = a*x + y, a dot product and fitness_eval, beside a plain copy\n"
    "  shapes                other formulas, dimensions and populations; only when named\n"
    "\n"
    "  --device SELECTOR     default: ZEKIT_DEVICE, or else chosen by the job's size\n"
    "  --threads N           run on the CPU with so many threads\n"
    "  --algorithm NAME, --formula TEXT, --precision auto|f32|f64,\n"
    "  --population N, --dimensions N, --generations N\n"
    "                        replace what the workload says\n"
    "\n"
    "Each line is JSON. `seconds` is the fastest of the warm runs on the CPU, and their median on\n"
    "a GPU; it includes making the first population. Runs are in f32, except in the variant\n"
    "\"default\", which leaves the precision to zekit. In launch and bandwidth, `seconds` is\n"
    "the median time of one launch or copy, and only --device and --threads apply.\n";

/* This program's own command line, to start it again. */
static char **arguments;
static int argument_count;

Job overridden(Job job, Job by) {
    if (!by.algorithm) by.algorithm = job.algorithm;
    if (!by.formula) by.formula = job.formula;
    by.calling = job.calling;
    if (!by.precision) by.precision = job.precision;
    if (!by.population) by.population = job.population;
    if (!by.dimensions) by.dimensions = job.dimensions;
    if (!by.generations) by.generations = job.generations;
    return by;
}

static void measure_warm(const char *name, const char *variant, Job job) {
    Search search = search_open(job);
    double first = search_run(&search);
    Timing timing = search_repeat(&search, 2);
    double cold = first > timing.seconds ? first - timing.seconds : 0;
    line_begin(name, variant, job, search_result(&search), timing);
    line_number("setup_seconds", search.open_seconds + search.build_seconds + cold);
    line_end();
    search_close(&search);
}

static void warm(const char *name, Job job, Job overrides) {
    char variant[32];
    measure_warm(name, job.calling ? job.calling : "", overridden(job, overrides));
    job.precision = NULL;
    snprintf(variant, sizeof variant, "%s%s", job.calling ? job.calling : "",
             job.calling ? ", default" : "default");
    if (!overrides.precision) measure_warm(name, variant, overridden(job, overrides));
}

static void callback(const char *name, Job job, Job overrides) {
    static const char *const callings[] = {"batch", "point", "ask-tell"};
    for (size_t c = 0; c < COUNT(callings); c++) {
        job.calling = callings[c];
        warm(name, job, overrides);
    }
}

static void measure_shape(const char *name, Job job) {
    int adjustable = !job.generations;
    if (adjustable) job.generations = 2;
    Search search = search_open(job);
    double seconds = search_run(&search);
    /* Long enough that the cost of starting a run does not hide that of its generations. */
    if (adjustable && seconds < 0.5) {
        while (search_run(&search) < 0.025 && search.job.generations < 100000)
            search_set_generations(&search, 4 * search.job.generations);
    }
    Timing timing = search_repeat(&search, 0.1);
    line_begin(name, "", search.job, search_result(&search), timing);
    line_end();
    search_close(&search);
}

static void shapes(const char *name, Job job, Job overrides) {
    static const char *const algorithms[] = {"pso", "de"};
    static const char *const formulas[] = {
        "sum(abs(x - 1))",
        ROSENBROCK,
        "20 + exp(1) - 20*exp(-0.2*sqrt(mean(x^2))) - exp(mean(cos(2*pi*x)))",
        "1 + sum(x^2)/4000 - prod(cos(x[i]/sqrt(i + 1)) for i in range(len(x)))",
    };
    static const size_t dimensions[] = {2, 7, 33, 1000}, populations[] = {5, 101, 100003};
    for (size_t a = 0; a < (overrides.algorithm ? 1 : COUNT(algorithms)); a++)
        for (size_t f = 0; f < (overrides.formula ? 1 : COUNT(formulas)); f++)
            for (size_t d = 0; d < (overrides.dimensions ? 1 : COUNT(dimensions)); d++)
                for (size_t p = 0; p < (overrides.population ? 1 : COUNT(populations)); p++) {
                    job.algorithm = algorithms[a];
                    job.formula = formulas[f];
                    job.dimensions = dimensions[d];
                    job.population = populations[p];
                    measure_shape(name, overridden(job, overrides));
                }
}

/* What a new process sends back. */
typedef struct {
    double answered_at, open_seconds;
    Result result;
} Answer;

static void answer_once(Job job) {
    Search search = search_open(job);
    search_run(&search);
    Answer answer = {.answered_at = now(), .open_seconds = search.open_seconds};
    answer.result = search_result(&search);
    fwrite(&answer, sizeof answer, 1, stdout);
    search_close(&search);
}

static Answer ask_new_process(char *formula) {
    char **command = calloc((size_t)argument_count + 3, sizeof *command);
    int ends[2], status;
    if (!command || pipe(ends)) fail(strerror(errno));
    command[0] = arguments[0];
    command[1] = "--answer-once";
    command[2] = formula;
    memcpy(command + 3, arguments + 1, (size_t)(argument_count - 1) * sizeof *command);
    pid_t child = fork();
    if (child < 0) fail(strerror(errno));
    if (!child) {
        dup2(ends[1], STDOUT_FILENO);
        execvp(command[0], command);
        _exit(127);
    }
    close(ends[1]);
    Answer answer;
    if (read(ends[0], &answer, sizeof answer) != sizeof answer)
        fail("the new process gave no answer");
    if (waitpid(child, &status, 0) != child || status) fail("the new process failed");
    close(ends[0]);
    free(command);
    return answer;
}

static void first_result(const char *name, Job job, Job overrides) {
    enum { RUNS = 7 };
    Answer answers[RUNS];
    double seconds[RUNS];
    char formulas[RUNS][96];
    for (int run = 0; run < RUNS; run++) {
        /* A height that is new even in f32, so that no driver has this kernel in its cache. */
        double height = 10 + (double)((uint64_t)(now() * 1e6) % 100000) / (1 << 20);
        snprintf(formulas[run], sizeof formulas[run], "sum(x^2 - %.9g*cos(2*pi*x) + %.9g)", height,
                 height);
        double start = now();
        answers[run] = ask_new_process(formulas[run]);
        seconds[run] = answers[run].answered_at - start;
    }
    int run = representative(seconds, RUNS, &answers[0].result);
    job.formula = formulas[run];
    line_begin(name, "", overridden(job, overrides), answers[run].result,
               (Timing){seconds[run], RUNS});
    line_number("open_seconds", answers[run].open_seconds);
    line_number("seconds_after_open", seconds[run] - answers[run].open_seconds);
    line_end();
}

#define JOB(name, objective, individuals, length, steps)                                           \
    {.algorithm = name,                                                                            \
     .formula = objective,                                                                         \
     .precision = "f32",                                                                           \
     .population = individuals,                                                                    \
     .dimensions = length,                                                                         \
     .generations = steps}

/* They run in this order. first-result leads, so that this process holds no device open for it. */
static const struct {
    const char *name;
    void (*measure)(const char *name, Job job, Job overrides);
    int by_default;
    Job job;
} workloads[] = {
    {"first-result", first_result, 1, JOB("pso", RASTRIGIN, 64, 30, 1000)},
    {"pso-small", warm, 1, JOB("pso", RASTRIGIN, 64, 30, 1000)},
    {"pso-large", warm, 1, JOB("pso", RASTRIGIN, 4096, 128, 100)},
    {"pso-huge", warm, 0, JOB("pso", RASTRIGIN, 262144, 256, 100)},
    {"de-small", warm, 1, JOB("de", RASTRIGIN, 64, 30, 1000)},
    {"de-large", warm, 1, JOB("de", RASTRIGIN, 4096, 128, 100)},
    {"de-huge", warm, 0, JOB("de", RASTRIGIN, 262144, 256, 100)},
    {"cma", warm, 1, JOB("cmaes", ROSENBROCK, 256, 100, 200)},
    {"nsga2-small", warm, 1, JOB("nsga2", "dtlz2", 100, 12, 250)},
    {"nsga2-large", warm, 1, JOB("nsga2", "dtlz2", 10000, 12, 10)},
    {"callback", callback, 1, JOB("pso", NULL, 64, 30, 1000)},
    {"snn-cuba", cuba_workload, 1, JOB(NULL, NULL, 4000, 0, 10000)},
    {"snn-large", cuba_workload, 1, JOB(NULL, NULL, 100000, 0, 10000)},
    {"snn-huge", cuba_workload, 0, JOB(NULL, NULL, 1000000, 0, 10000)},
    {"snn-stdp", stdp_workload, 1, JOB(NULL, NULL, 1, 0, 1000000)},
    {"launch", launch_workload, 1, JOB(NULL, NULL, 0, 0, 0)},
    {"bandwidth", bandwidth_workload, 1, JOB(NULL, NULL, 0, 0, 0)},
    {"shapes", shapes, 0, JOB(NULL, NULL, 0, 0, 0)},
};

_Noreturn void refuse(const char *what, const char *text) {
    fprintf(stderr, "zekit-bench: `%s` is not %s; try --help\n", text, what);
    exit(2);
}

static size_t parse_count(const char *text) {
    char *end;
    errno = 0;
    long long count = strtoll(text, &end, 10);
    if (errno || *end || count < 1) refuse("a positive whole number", text);
    return (size_t)count;
}

/* Returns the overrides. `once` is set in a process that first-result started. */
static Job parse_options(const char **once, Request *request) {
    static const struct option options[] = {
        {"algorithm", required_argument, NULL, 'a'},
        {"formula", required_argument, NULL, 'f'},
        {"precision", required_argument, NULL, 'r'},
        {"population", required_argument, NULL, 'p'},
        {"dimensions", required_argument, NULL, 'n'},
        {"generations", required_argument, NULL, 'g'},
        {"device", required_argument, NULL, 'd'},
        {"threads", required_argument, NULL, 't'},
        {"count", required_argument, NULL, 'c'},
        {"variant", required_argument, NULL, 'v'},
        {"input", required_argument, NULL, 'i'},
        {"arrays", required_argument, NULL, 'm'},
        {"sweep", no_argument, NULL, 's'},
        {"answer-once", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    Job job = {.device = getenv("ZEKIT_DEVICE")};
    if (job.device && !*job.device) job.device = NULL;
    for (int option; (option = getopt_long(argument_count, arguments, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'a': job.algorithm = optarg; break;
        case 'f': job.formula = optarg; break;
        case 'r': job.precision = optarg; break;
        case 'p': job.population = parse_count(optarg); break;
        case 'n': job.dimensions = parse_count(optarg); break;
        case 'g': job.generations = parse_count(optarg); break;
        case 'd': job.device = optarg; break;
        case 't': job.threads = parse_count(optarg); break;
        case 'o': *once = optarg; break;
        case 'c': request->count = parse_count(optarg); break;
        case 'v': job.variant = request->variant = optarg; break;
        case 'i': request->input = optarg; break;
        case 'm': request->arrays = optarg; break;
        case 's': request->is_sweep = 1; break;
        case 'h':
            fputs(usage, stdout);
            print_network_usage();
            print_array_usage();
            exit(0);
        default: exit(2);
        }
    }
    if (job.threads && job.device && strncmp(job.device, "cpu", 3))
        refuse("a device that takes --threads", job.device);
    return job;
}

int main(int argc, char **argv) {
    arguments = argv;
    argument_count = argc;
    const char *once = NULL;
    Request request = {0};
    Job overrides = parse_options(&once, &request);
    check_request(request);
    if (once) {
        Job job = workloads[0].job;
        job.formula = once;
        answer_once(overridden(job, overrides));
        return 0;
    }

    int named[COUNT(workloads)] = {0};
    for (int i = optind; i < argc; i++) {
        size_t w = 0;
        while (w < COUNT(workloads) && strcmp(workloads[w].name, argv[i])) w++;
        if (w < COUNT(workloads))
            named[w] = 1;
        else if (!is_array_workload(argv[i]))
            refuse("a workload", argv[i]);
    }
    for (size_t w = 0; w < COUNT(workloads); w++)
        if (optind < argc ? named[w] : workloads[w].by_default)
            workloads[w].measure(workloads[w].name, workloads[w].job, overrides);
    run_array_workloads(argv + optind, argc - optind, request, overrides);
    return 0;
}
