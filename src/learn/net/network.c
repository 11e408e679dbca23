#include "learn/net/network.h"

#include <math.h>
#include <string.h>

#include "base/linear_algebra.h"
#include "base/vector.h"

/* The slope below 0. With none, a unit can die, and a layer of three cannot spare one. */
constexpr float LEAK = 0.1F;

static void add_layer(Architecture *architecture, size_t *inputs, size_t units)
{
    Layer layer = {units, *inputs, whole_vectors(units), architecture->parameter_count};
    architecture->layers[architecture->layer_count++] = layer;
    architecture->parameter_count += (layer.inputs + 1) * layer.width;
    *inputs = layer.width;
}

bool architecture_parse(const char *hidden, size_t inputs, Architecture *architecture,
                        whyseq_error **error)
{
    *architecture = (Architecture){};
    g_auto(GStrv) sizes = g_strsplit_set(hidden, ",-", 0);
    bool valid = sizes[0] && g_strv_length(sizes) <= MOST_HIDDEN_LAYERS;
    for (char **size = sizes; valid && *size && strcmp(hidden, "0") != 0; size++) {
        guint64 units;
        valid = g_ascii_string_to_unsigned(*size, 10, 1, MOST_UNITS, &units, nullptr);
        if (valid)
            add_layer(architecture, &inputs, units);
    }
    if (!valid)
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "net.layers is \"%s\"; give up to %d sizes from 1 to %d, such as 3,3,3, "
                    "or 0 for no hidden layer",
                    hidden, MOST_HIDDEN_LAYERS, MOST_UNITS);
    add_layer(architecture, &inputs, 1);
    return true;
}

void network_initialise(const Architecture *architecture, size_t columns, Random *random,
                        float *parameters)
{
    for (size_t depth = 0; depth < architecture->layer_count; depth++) {
        const Layer *layer = &architecture->layers[depth];
        size_t inputs = depth == 0 ? columns : layer[-1].units;
        double reach = sqrt(3 / (double)MAX(inputs, 1));
        for (size_t input = 0; input < inputs; input++)
            for (size_t unit = 0; unit < layer->units; unit++)
                parameters[layer->offset + input * layer->width + unit] =
                    (float)(reach * (2 * random_real(random) - 1));
    }
}

Pass *pass_new(const Architecture *architecture, size_t most_rows)
{
    Pass *pass = g_new0(Pass, 1);
    pass->architecture = architecture;
    size_t widest = 0;
    for (size_t depth = 0; depth < architecture->layer_count; depth++) {
        pass->outputs[depth] = g_new(float, most_rows * architecture->layers[depth].width);
        widest = MAX(widest, architecture->layers[depth].width);
    }
    pass->errors = g_new(float, most_rows *widest);
    pass->next_errors = g_new(float, most_rows *widest);
    return pass;
}

void pass_free(Pass *pass)
{
    if (!pass)
        return;
    for (size_t depth = 0; depth < G_N_ELEMENTS(pass->outputs); depth++)
        g_free(pass->outputs[depth]);
    g_free(pass->errors);
    g_free(pass->next_errors);
    g_free(pass);
}

/* Scales each value by the rectifier's slope at the matching output, which may be itself. */
VECTORISED static void rectify(float *values, const float *outputs, size_t count)
{
#pragma omp simd
    for (size_t index = 0; index < count; index++)
        values[index] *= outputs[index] > 0 ? 1 : LEAK;
}

void pass_forward(Pass *pass, const float *parameters, const float *inputs, size_t rows)
{
    const Architecture *architecture = pass->architecture;
    for (size_t depth = 0; depth < architecture->layer_count; depth++) {
        const Layer *layer = &architecture->layers[depth];
        const float *weights = parameters + layer->offset;
        float *outputs = pass->outputs[depth];
        for (size_t row = 0; row < rows; row++)
            memcpy(outputs + row * layer->width, weights + layer->inputs * layer->width,
                   layer->width * sizeof *outputs);
        matrix_multiply(rows, layer->width, layer->inputs, (Operand){inputs, layer->inputs},
                        (Operand){weights, layer->width}, true, outputs, layer->width);
        if (depth + 1 < architecture->layer_count)
            rectify(outputs, outputs, rows * layer->width);
        inputs = outputs;
    }
}

float pass_logit(const Pass *pass, size_t row)
{
    return pass->outputs[pass->architecture->layer_count - 1][row * LANES];
}

static void add_layer_gradient(const Layer *layer, const float *inputs, const float *errors,
                               size_t rows, float *gradient)
{
    matrix_multiply(layer->inputs, layer->width, rows, (Operand){inputs, layer->inputs, true},
                    (Operand){errors, layer->width}, true, gradient, layer->width);
    float *restrict biases = gradient + layer->inputs * layer->width;
    for (size_t row = 0; row < rows; row++)
        for (size_t unit = 0; unit < layer->width; unit++)
            biases[unit] += errors[row * layer->width + unit];
}

void pass_backward(Pass *pass, const float *parameters, const float *inputs, size_t rows,
                   const float *slopes, float *gradient)
{
    float *errors = pass->errors, *earlier = pass->next_errors;
    memset(errors, 0, rows * LANES * sizeof *errors);
    for (size_t row = 0; row < rows; row++)
        errors[row * LANES] = slopes[row];
    for (size_t depth = pass->architecture->layer_count - 1; depth > 0; depth--) {
        const Layer *layer = &pass->architecture->layers[depth];
        add_layer_gradient(layer, pass->outputs[depth - 1], errors, rows, gradient + layer->offset);
        matrix_multiply(rows, layer->inputs, layer->units, (Operand){errors, layer->width},
                        (Operand){parameters + layer->offset, layer->width, true}, false, earlier,
                        layer->inputs);
        rectify(earlier, pass->outputs[depth - 1], rows * layer->inputs);
        float *spent = errors;
        errors = earlier;
        earlier = spent;
    }
    add_layer_gradient(&pass->architecture->layers[0], inputs, errors, rows, gradient);
}
