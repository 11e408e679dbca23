/* GraphWalker's JSON: models whose edges are the events, joined at their shared states. */
#include "base/json.h"
#include "formats/graph_format.h"

constexpr int GUARDS_SHOWN = 5;

typedef struct {
    GraphElement element;
    uint32_t vertex; /* NO_INDEX if it is blocked. */
} Place;

typedef struct {
    const GraphReading *reading;
    GHashTable *shared_states; /* Name to vertex. */
    GPtrArray *lone_states;    /* Those that only one vertex has. */
    bool several_models;
    bool has_start;
    size_t blocked, unnamed, guarded;
    GString *guards;
    /* Of the model being read. */
    const char *model_name;
    const char *start_id;
    GHashTable *places; /* Id to Place. */
} WalkerReader;

/* Null if it is missing or empty. */
static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? text : nullptr;
}

static bool is_blocked(const json_t *element)
{
    const json_t *properties = json_object_get(element, "properties");
    return json_is_true(json_object_get(properties, "blocked")) ||
           !g_strcmp0(text_of(properties, "blocked"), "true");
}

static GraphElement element_of(const WalkerReader *reader, const json_t *json)
{
    Graph *graph = reader->reading->graph;
    return (GraphElement){graph_keep(graph, text_of(json, "id")),
                          graph_keep(graph, text_of(json, "name")), reader->model_name};
}

/* Ids are unique only within a model. */
static char *full_id(const WalkerReader *reader, const GraphElement *element)
{
    return reader->several_models ? g_strconcat(element->model, ".", element->id, nullptr)
                                  : g_strdup(element->id);
}

/* The first element that the file, or else --start, names as the start. */
static bool claims_start(WalkerReader *reader, const GraphElement *element)
{
    const char *chosen = reader->reading->options->start;
    g_autofree char *id = chosen ? full_id(reader, element) : nullptr;
    bool matches = chosen ? g_str_equal(chosen, id) || !g_strcmp0(chosen, element->name)
                          : !g_strcmp0(reader->start_id, element->id);
    if (!matches || reader->has_start)
        return false;
    return reader->has_start = true;
}

static bool fail_id(whyseq_error **error, const WalkerReader *reader, const char *kind)
{
    return fail_graph(error, reader->reading,
                      "in model %s, %s has no \"id\" or repeats one; give each its own",
                      reader->model_name, kind);
}

/* Vertices that share a state are one. */
static uint32_t find_vertex(WalkerReader *reader, const GraphElement *element, const char *shared)
{
    Graph *graph = reader->reading->graph;
    g_autofree char *key = shared ? g_utf8_normalize(shared, -1, G_NORMALIZE_NFC) : nullptr;
    char *kept = key ? g_string_chunk_insert_const(graph->text, key) : nullptr;
    uint32_t vertex = key ? GPOINTER_TO_UINT(g_hash_table_lookup(reader->shared_states, key)) : 0;
    if (vertex) {
        g_ptr_array_remove(reader->lone_states, kept);
        return vertex;
    }
    vertex = graph_add_vertex(graph, element->name ? element->name : element->id);
    if (key) {
        g_hash_table_insert(reader->shared_states, kept, GUINT_TO_POINTER(vertex));
        g_ptr_array_add(reader->lone_states, kept);
    }
    return vertex;
}

static bool read_vertex(WalkerReader *reader, const json_t *json, whyseq_error **error)
{
    Graph *graph = reader->reading->graph;
    Place place = {element_of(reader, json), NO_INDEX};
    if (!place.element.id || g_hash_table_contains(reader->places, place.element.id))
        return fail_id(error, reader, "a vertex");
    if (is_blocked(json)) {
        reader->blocked++;
    } else {
        place.vertex = find_vertex(reader, &place.element, text_of(json, "sharedState"));
        if (claims_start(reader, &place.element))
            graph->start = place.vertex;
    }
    g_hash_table_insert(reader->places, (char *)place.element.id, g_memdup2(&place, sizeof place));
    return true;
}

static const Place *find_end(const WalkerReader *reader, const json_t *edge, const char *key,
                             whyseq_error **error)
{
    const char *id = text_of(edge, key);
    const Place *place = id ? g_hash_table_lookup(reader->places, id) : nullptr;
    if (!place)
        fail_graph(error, reader->reading,
                   "in model %s, the \"%s\" of edge %s names no vertex; correct or remove the edge",
                   reader->model_name, key, text_of(edge, "id"));
    return place;
}

static void note_guard(WalkerReader *reader, Edge *edge, const char *guard)
{
    if (++reader->guarded <= GUARDS_SHOWN)
        g_string_append_printf(reader->guards, "\n    %s: %s", edge->label, guard);
    if (reader->reading->options->guards == GUARDS_AVOID)
        edge->left_out = "it has a guard, and --guards avoid was given";
}

static bool add_edge(WalkerReader *reader, const json_t *json, const Place *source,
                     const Place *target, whyseq_error **error)
{
    Graph *graph = reader->reading->graph;
    Edge edge = {.self = element_of(reader, json), .target = target->element};
    g_autofree char *id = full_id(reader, &edge.self);
    g_autofree char *label =
        edge.self.name ? g_strdup_printf("%s (%s)", edge.self.name, id) : g_strdup(id);
    edge.label = graph_keep(graph, label);
    edge.event = graph_reading_event(reader->reading, edge.self.name ? edge.self.name : id, error);
    if (edge.event == NO_EVENT)
        return false;
    reader->unnamed += !edge.self.name;
    if (text_of(json, "guard"))
        note_guard(reader, &edge, text_of(json, "guard"));
    if (source)
        edge.source = source->element;
    else if (!edge.left_out)
        edge.left_out = "it has no source vertex, and is not the start";
    bool is_start = claims_start(reader, &edge.self);
    uint32_t number = graph_add_edge(graph, source ? source->vertex : 0, target->vertex, &edge);
    if (is_start)
        graph_add_arc(graph, (Arc){0, target->vertex, number, edge.event});
    return true;
}

static bool read_edge(WalkerReader *reader, const json_t *json, GHashTable *ids,
                      whyseq_error **error)
{
    if (!text_of(json, "id") || !g_hash_table_add(ids, (char *)text_of(json, "id")))
        return fail_id(error, reader, "an edge");
    const Place *source = nullptr, *target = find_end(reader, json, "targetVertexId", error);
    if (target && text_of(json, "sourceVertexId")) {
        source = find_end(reader, json, "sourceVertexId", error);
        if (!source)
            return false;
    }
    if (!target)
        return false;
    if (is_blocked(json) || target->vertex == NO_INDEX || (source && source->vertex == NO_INDEX)) {
        reader->blocked++;
        return true;
    }
    return add_edge(reader, json, source, target, error);
}

static bool read_model(WalkerReader *reader, const json_t *model, size_t number,
                       whyseq_error **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    g_autoptr(GHashTable) edge_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *numbered = g_strdup_printf("Model%zu", number + 1);
    const char *name = text_of(model, "name");
    reader->model_name = graph_keep(reader->reading->graph, name ? name : numbered);
    reader->start_id = text_of(model, "startElementId");
    reader->places = places;
    const json_t *vertices = json_object_get(model, "vertices");
    const json_t *edges = json_object_get(model, "edges");
    for (size_t index = 0; index < json_array_size(vertices); index++)
        if (!read_vertex(reader, json_array_get(vertices, index), error))
            return false;
    for (size_t index = 0; index < json_array_size(edges); index++)
        if (!read_edge(reader, json_array_get(edges, index), edge_ids, error))
            return false;
    return true;
}

static void add_notes(const WalkerReader *reader)
{
    const GraphReading *reading = reader->reading;
    const char *file = input_name(reading->input);
    if (reader->guarded)
        job_note(reading->job, "%s: guards are not evaluated, and %zu edge(s) have one. %s:%s%s",
                 file, reader->guarded,
                 reading->options->guards == GUARDS_AVOID
                     ? "Tests avoid those edges"
                     : "Tests take those edges as if open and may be blocked there, unless a "
                       "--model has learned the guards or you give --guards avoid",
                 reader->guards->str, reader->guarded > GUARDS_SHOWN ? "\n    ..." : "");
    if (reader->several_models && reader->lone_states->len)
        job_note(reading->job,
                 "%s: %u shared state(s), such as \"%s\", have one vertex and join nothing; check "
                 "their spelling",
                 file, reader->lone_states->len, (const char *)reader->lone_states->pdata[0]);
    if (reader->blocked)
        job_note(reading->job, "%s: left out %zu element(s) that are blocked or touch one that is",
                 file, reader->blocked);
    if (reader->unnamed)
        job_note(reading->job, "%s: %zu edge(s) have no name, so their ids stand as their events",
                 file, reader->unnamed);
}

bool graph_read_graphwalker(const GraphReading *reading, whyseq_error **error)
{
    json_error_t problem;
    g_autoptr(json_t) root = json_loadb(reading->text, reading->length, 0, &problem);
    if (!root)
        return fail_at(error, reading->input, problem.line,
                       "malformed JSON (%s); export the model again", problem.text);
    const json_t *models = json_object_get(root, "models");
    if (!json_is_array(models))
        return fail_graph(error, reading, "this JSON has no list of \"models\"; " GRAPH_FORMATS);
    g_autoptr(GHashTable) shared_states = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) lone_states = g_ptr_array_new();
    g_autoptr(GString) guards = g_string_new(nullptr);
    WalkerReader reader = {.reading = reading,
                           .shared_states = shared_states,
                           .lone_states = lone_states,
                           .several_models = json_array_size(models) > 1,
                           .guards = guards};
    for (size_t index = 0; index < json_array_size(models); index++)
        if (!read_model(&reader, json_array_get(models, index), index, error))
            return false;
    if (!reader.has_start && reading->graph->edges->len)
        return reading->options->start
                   ? fail_start(error, reading)
                   : fail_graph(error, reading,
                                "no model has a \"startElementId\" that names a vertex or edge; "
                                "add one, or give --start");
    add_notes(&reader);
    return true;
}
