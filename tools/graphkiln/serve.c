/* The serve command runs the server until a signal stops it. */
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "flags.h"
#include "graphkiln/server.h"
#include "option.h"

static int parse_port(const char *option, const char *text) {
    if (strcmp(text, "off") == 0) return GK_NO_PORT;
    uint64_t port = parse_count(&serve_command, option, text);
    if (port > UINT16_MAX)
        fail_usage(&serve_command, "%s needs a port up to 65535, or off", option);
    return (int)port;
}

static double parse_limit(const char *option, double value) {
    if (!(value > 0 && value <= 1e9))
        fail_usage(&serve_command, "%s must be above 0, and at most a billion", option);
    return value;
}

static void take_option(int code, gk_server_options *options, const char **hosts) {
    const command *of = &serve_command;
    switch (code) {
    case 'l': options->address = optarg; break;
    case 'H': options->ports[GK_HTTP] = parse_port("--http", optarg); break;
    case 'B': options->ports[GK_BOLT] = parse_port("--bolt", optarg); break;
    case 'c': options->tls_certificate = optarg; break;
    case 'k': options->tls_key = optarg; break;
    case 'n': options->allow_plain_text = true; break;
    case 'a': hosts[options->host_count++] = optarg; break;
    case 'A': options->agent = optarg; break;
    case 'C':
        options->connections = (size_t)parse_limit(
            "--max-connections", (double)parse_count(of, "--max-connections", optarg));
        break;
    case 'S': options->message_size = parse_size(of, "--max-message", optarg); break;
    case 'i':
        options->idle_seconds =
            parse_limit("--idle-timeout", parse_seconds(of, "--idle-timeout", optarg));
        break;
    case 't':
        options->query_seconds = parse_limit("--timeout", parse_seconds(of, "--timeout", optarg));
        break;
    case 'T': options->total_memory = parse_size(of, "--total-memory", optarg); break;
    default: options->query_memory = parse_memory(of, optarg); break;
    }
}

typedef struct {
    char text[25];
} generated_password;

/* Returns a password of 120 random bits. If the system has no randomness it is empty, and the
 * server refuses it. */
static generated_password make_password(void) {
    generated_password made = {{0}};
    unsigned char bytes[sizeof made.text - 1];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes) return made;
    for (size_t i = 0; i < sizeof bytes; i++)
        made.text[i] = "abcdefghijkmnpqrstuvwxyz23456789"[bytes[i] % 32];
    return made;
}

static void show_addresses(const gk_server *server, const gk_server_options *options,
                           bool generated) {
    const char *address = options->address ? options->address : "127.0.0.1";
    if (strcmp(address, "0.0.0.0") == 0 || strcmp(address, "::") == 0) address = "localhost";
    bool brackets = strchr(address, ':');
    for (gk_protocol protocol = 0; protocol < GK_PROTOCOLS; protocol++) {
        static const char *const starts[][2] = {{"explorer  http", "explorer  https"},
                                                {"drivers   bolt", "drivers   bolt+s"}};
        bool link = protocol == GK_HTTP && generated;
        if (gk_server_port(server, protocol) != GK_NO_PORT)
            fprintf(stderr, "%s://%s%s%s:%d%s%s\n", starts[protocol][options->tls_key != NULL],
                    brackets ? "[" : "", address, brackets ? "]" : "",
                    gk_server_port(server, protocol), link ? "/#password=" : "",
                    link ? options->password : "");
    }
    fprintf(stderr, "user      graphkiln\npassword  %s\n",
            generated ? options->password : "from GRAPHKILN_PASSWORD");
}

/* Reloads on SIGHUP, and returns at the first signal to stop. A second one then ends the
 * process. */
static void handle_signals(gk_server *server, sigset_t *signals) {
    gk_error error;
    for (int number; sigwait(signals, &number) == 0 && number == SIGHUP;) {
        if (gk_server_reload(server, &error))
            show_message(stderr,
                         "not reloaded, and the old store is still served: ", error.message);
        else
            fputs("reloaded\n", stderr);
        malloc_trim(0); /* the old store's cache lay in the heaps of many threads */
    }
    fputs("finishing the work in hand\n", stderr);
    sigdelset(signals, SIGHUP);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
}

/* Raises the limit on open files, and blocks the signals that handle_signals waits for. It also
 * sets malloc's thresholds, or malloc would keep the large blocks of every thread's queries. Each
 * of its heaps still keeps up to 2 MiB, so a low limit on memory allows few heaps. */
static void prepare_process(size_t total_memory, sigset_t *signals) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
    size_t heaps = 1 + (total_memory >> 25);
    if (total_memory && heaps < 8 * (size_t)get_nprocs()) mallopt(M_ARENA_MAX, (int)heaps);
    signal(SIGPIPE, SIG_IGN);
    sigemptyset(signals);
    sigaddset(signals, SIGHUP);
    sigaddset(signals, SIGINT);
    sigaddset(signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, signals, NULL);
}

static _Atomic(gk_server *) running;

static void on_bus_error(int number, siginfo_t *info, void *context) {
    int cause = errno;
    (void)context;
    if (info->si_code != BUS_ADRERR || !gk_server_absorb_fault(running, info->si_addr)) {
        signal(number, SIG_DFL);
        raise(number);
    }
    errno = cause;
}

/* Lets the server outlive a store that is cut short while it is being read. */
static void catch_bus_errors(gk_server *server) {
    running = server;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"listen", required_argument, NULL, 'l'},
                                            {"http", required_argument, NULL, 'H'},
                                            {"bolt", required_argument, NULL, 'B'},
                                            {"tls-cert", required_argument, NULL, 'c'},
                                            {"tls-key", required_argument, NULL, 'k'},
                                            {"no-tls", no_argument, NULL, 'n'},
                                            {"allow-host", required_argument, NULL, 'a'},
                                            {"bolt-agent", required_argument, NULL, 'A'},
                                            {"max-connections", required_argument, NULL, 'C'},
                                            {"max-message", required_argument, NULL, 'S'},
                                            {"idle-timeout", required_argument, NULL, 'i'},
                                            {"timeout", required_argument, NULL, 't'},
                                            {"memory", required_argument, NULL, MEMORY},
                                            {"total-memory", required_argument, NULL, 'T'},
                                            {0}};
    arguments args = {&serve_command, argc, argv, .options = options};
    const char *hosts[argc];
    const char *given = getenv("GRAPHKILN_PASSWORD");
    generated_password made = make_password();
    gk_server_options chosen = {given ? given : made.text, .ports = {7474, 7687}, .hosts = hosts,
                                .option_names = flag_names, .option_name_count = flag_name_count};
    for (int code; (code = next_option(&args)) != -1;)
        take_option(code, &chosen, hosts);
    expect_operands(&args, 1, 1);
    if (given && !*given)
        fail_usage(&serve_command,
                   "GRAPHKILN_PASSWORD is empty; give it a value, or unset it to have one made");
    if (chosen.ports[GK_HTTP] == GK_NO_PORT && chosen.ports[GK_BOLT] == GK_NO_PORT)
        fail_usage(&serve_command, "--http and --bolt are both off");
    sigset_t signals;
    gk_server *server;
    gk_error error;
    prepare_process(chosen.total_memory, &signals);
    gk_status status = gk_server_start(args.operands[0], &chosen, &server, &error);
    if (!status) catch_bus_errors(server);
    if (!status) show_addresses(server, &chosen, !given);
    if (!status) handle_signals(server, &signals);
    gk_server_stop(server);
    return finish_command(status, &error);
}

const command serve_command = {
    "serve", "Serve a store to Neo4j's drivers, over HTTP, and in a browser", "STORE [OPTION]...",
    "The user is graphkiln. The password is GRAPHKILN_PASSWORD, or else one that is printed.\n"
    "SIGHUP switches to the file that is then at STORE, and SIGTERM finishes the work in hand.\n\n"
    "  --listen ADDRESS        default: 127.0.0.1. Any but loopback needs TLS or --no-tls\n"
    "  --http PORT             default: 7474; 0 is any free one, and off is none\n"
    "  --bolt PORT             default: 7687\n"
    "  --tls-cert FILE         a certificate chain in PEM, for both protocols\n"
    "  --tls-key FILE          its key\n"
    "  --no-tls                allow plain text on any address\n"
    "  --allow-host NAME       a name of the server, or of a web page that may use it\n"
    "  --bolt-agent TEXT       what it calls itself to drivers\n"
    "  --timeout SECONDS       for each query; default: 30\n"
    "  --memory SIZE           for each query; default: 1G\n"
    "  --total-memory SIZE     for all of them; default: half of the machine's\n"
    "  --max-connections N     of each protocol; default: 512\n"
    "  --max-message SIZE      default: 16M\n"
    "  --idle-timeout SECONDS  default: 7200\n"
    "\n"
    "Example:\n"
    "  graphkiln serve graph.gk\n",
    .run = run};
