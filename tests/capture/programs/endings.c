/* Ends, or goes on, in the way that its first argument names. Build with -finstrument-functions. */
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <whyseq/record.h>

static jmp_buf target;
static volatile sig_atomic_t alarms;

static void before(void)
{
}

static void after(void)
{
}

static void in_child(void)
{
}

static void jump(void)
{
    longjmp(target, 1);
}

static void *count_up(void *name)
{
    for (int i = 0; i < 20000; i++) {
        WHYSEQ_INPUT_VALUE(name, i % 100);
        before();
    }
    return NULL;
}

static void count_in_threads(void)
{
    static char names[8][2] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    pthread_t threads[8];
    for (int i = 0; i < 8; i++)
        pthread_create(&threads[i], NULL, count_up, names[i]);
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
}

static void count_in_children(void)
{
    for (char name[] = "a"; *name <= 'h'; ++*name)
        if (fork() == 0)
            _exit(count_up(name) != NULL);
    while (wait(NULL) > 0)
        continue;
}

static void on_alarm(int signal_number)
{
    (void)signal_number;
    alarms++;
}

static void call_under_alarms(void)
{
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    long calls = 0;
    for (; alarms < 20; calls++)
        in_child();
    signal(SIGALRM, SIG_IGN);
    printf("%ld %d\n", calls, (int)alarms);
}

static void leave_grandchild(void)
{
    if (fork() == 0) {
        pid_t grandchild = fork();
        if (grandchild == 0)
            pause();
        dprintf(STDERR_FILENO, "grandchild %d\n", grandchild);
        _exit(0);
    }
    wait(NULL);
}

#define IS(way) (strcmp(arguments[1], way) == 0)

int main(int count, char **arguments)
{
    errno = EDOM;
    before();
    WHYSEQ_ASSERT(errno == EDOM && count > 1);
    if (IS("segv"))
        *(volatile int *)(size_t)count = 1;
    if (IS("kill"))
        raise(SIGKILL);
    if (IS("_exit"))
        _exit(3);
    if (IS("longjmp") && !setjmp(target))
        jump();
    if (IS("fork") && fork() == 0) {
        in_child();
        exit(0);
    }
    wait(NULL);
    if (IS("exec"))
        execl(arguments[0], arguments[0], "return", (char *)NULL);
    if (IS("threads"))
        count_in_threads();
    if (IS("children"))
        count_in_children();
    if (IS("alarms"))
        call_under_alarms();
    if (IS("hang") || IS("abandon"))
        leave_grandchild();
    if (IS("hang"))
        pause();
    for (int i = 0; IS("values") && i < 70000; i++)
        WHYSEQ_INPUT_VALUE("n", i);
    while (IS("spin"))
        before();
    for (int i = IS("repeat") ? atoi(arguments[2]) : 0; i > 0; i--)
        before();
    WHYSEQ_ASSERT(!IS("assert") && !IS("repeat"));
    after();
    WHYSEQ_ASSERT(!IS("assert"));
    return 0;
}
