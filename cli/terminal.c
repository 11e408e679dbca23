#include "terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    QUIET_MICROSECONDS = 300000,
    REDRAW_MICROSECONDS = 100000
};

static atomic_bool interrupted;
static bool bar_is_shown;
static gint64 next_redraw;

void terminal_clear_progress(void)
{
    if (bar_is_shown)
        fputs("\r\033[K", stderr);
    bar_is_shown = false;
}

static void print_line(const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    terminal_clear_progress();
    fprintf(stderr, "%s%s\n", prefix, message);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

int refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("whyseq: ", format, arguments);
    va_end(arguments);
    return EXIT_ERROR;
}

static void show_note([[maybe_unused]] void *user_data, const char *note)
{
    say("note: %s", note);
}

static void show_progress([[maybe_unused]] void *user_data, const char *task, double fraction)
{
    if (g_get_monotonic_time() < next_redraw)
        return;
    next_redraw = g_get_monotonic_time() + REDRAW_MICROSECONDS;
    g_autofree char *bar = g_strnfill((size_t)(fraction * BAR_WIDTH), '#');
    fprintf(stderr, "\r[%-*s] %3d%% %.40s\033[K", BAR_WIDTH, bar, (int)(100 * fraction), task);
    bar_is_shown = true;
}

static void note_interrupt([[maybe_unused]] int signal_number)
{
    interrupted = true;
}

static bool was_interrupted([[maybe_unused]] void *user_data)
{
    return interrupted;
}

void terminal_attach(whyseq_control *control, bool catch_interrupts)
{
    control->on_note = show_note;
    control->on_progress = isatty(STDERR_FILENO) ? show_progress : nullptr;
    control->should_stop = was_interrupted;
    next_redraw = g_get_monotonic_time() + QUIET_MICROSECONDS;
    /* Without SA_RESTART, so that a read from a terminal or pipe ends too. */
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND};
    if (catch_interrupts)
        sigaction(SIGINT, &action, nullptr);
}
