/* Events and assertions that a program reports to `whyseq record`. For C89 and later, and C++.
 *
 * Link with `pkg-config --libs whyseq-record`. Outside `whyseq record` every call does nothing.
 * The calls are safe in threads, signal handlers and forked children. They keep errno, never
 * allocate or block, and take time linear in the name, which is copied.
 *
 * Define WHYSEQ_RECORD_DISABLE to compile them out. Their arguments are then not evaluated, and
 * the library is not needed.
 */
#ifndef WHYSEQ_RECORD_H
#define WHYSEQ_RECORD_H

#ifdef __cplusplus
extern "C" {
#endif

/** What the macros below call. `direction` is 'i' or 'o'; any other gives the bare name. */
void whyseq_record_event(char direction, const char *name);
void whyseq_record_value(char direction, const char *name, long value);
void whyseq_record_assertion(int holds, const char *condition, const char *file, int line);

#ifdef __cplusplus
}
#endif

#ifdef WHYSEQ_RECORD_DISABLE
#define WHYSEQ_RECORD_CALL(call) (1 ? (void)0 : (call))
#else
#define WHYSEQ_RECORD_CALL(call) (call)
#endif

/** Records `in:NAME`: something that the program was given. */
#define WHYSEQ_INPUT(name) WHYSEQ_RECORD_CALL(whyseq_record_event('i', (name)))
/** Records `out:NAME`: something that the program did. */
#define WHYSEQ_OUTPUT(name) WHYSEQ_RECORD_CALL(whyseq_record_event('o', (name)))

/** Record `in:NAME=VALUE` and `out:NAME=VALUE`. Each value is an event of its own, so keep to a
 * few: a state or a priority, not an address or a time. */
#define WHYSEQ_INPUT_VALUE(name, value)                                                            \
    WHYSEQ_RECORD_CALL(whyseq_record_value('i', (name), (value)))
#define WHYSEQ_OUTPUT_VALUE(name, value)                                                           \
    WHYSEQ_RECORD_CALL(whyseq_record_value('o', (name), (value)))

/** If `condition` is false, the run fails and its latest event is marked. The program goes on and
 * takes no branch here, so the events do not give the verdict away. */
#define WHYSEQ_ASSERT(condition)                                                                   \
    WHYSEQ_RECORD_CALL(whyseq_record_assertion(!!(condition), #condition, __FILE__, __LINE__))

#endif
