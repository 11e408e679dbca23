/* Trains FANN with its default algorithm on three hidden layers, and prints the seconds of an epoch
 * and the test accuracy of the epoch that validates best.
 *
 * usage: fann_epochs TRAIN TEST UNITS EPOCHS SEED    The files are in FANN's format. */
#include <floatfann.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double accuracy(struct fann *network, struct fann_train_data *data)
{
    unsigned right = 0;
    for (unsigned row = 0; row < data->num_data; row++)
        right += (fann_run(network, data->input[row])[0] > 0) == (data->output[row][0] > 0);
    return (double)right / data->num_data;
}

int main(int count, char **arguments)
{
    struct fann_train_data *all = count == 6 ? fann_read_train_from_file(arguments[1]) : NULL;
    struct fann_train_data *test = all ? fann_read_train_from_file(arguments[2]) : NULL;
    if (!test)
        return 2;
    unsigned units = atoi(arguments[3]), epochs = atoi(arguments[4]), fifth = all->num_data / 5;
    struct fann *network = fann_create_standard(5, all->num_input, units, units, units, 1);
    srand(atoi(arguments[5]));
    fann_randomize_weights(network, -0.1F, 0.1F);
    fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(network, FANN_SIGMOID_SYMMETRIC);
    fann_shuffle_train_data(all);
    struct fann_train_data *held_out = fann_subset_train_data(all, 0, fifth);
    struct fann_train_data *train = fann_subset_train_data(all, fifth, all->num_data - fifth);

    struct fann *best = NULL;
    double seconds = 0, best_accuracy = -1;
    for (unsigned epoch = 0; epoch < epochs; epoch++) {
        clock_t start = clock();
        fann_train_epoch(network, train);
        seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
        double validated = accuracy(network, held_out);
        if (validated > best_accuracy) {
            best_accuracy = validated;
            fann_destroy(best);
            best = fann_copy(network);
        }
    }
    /* For an epoch over all of the runs. */
    printf("%g %g\n", seconds / epochs * all->num_data / train->num_data, accuracy(best, test));
    return 0;
}
