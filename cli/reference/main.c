/* usage: whyseq_reference FOLDER */
#include "reference.h"

static const struct {
    const char *name;
    void (*append)(GString *text);
} files[] = {
    {"whyseq.1", append_man_page},
    {"commands.md", append_markdown},
    {"whyseq.bash", append_bash_completion},
    {"_whyseq", append_zsh_completion},
};

int main(int count, char **arguments)
{
    if (count != 2)
        return refuse("usage: whyseq_reference FOLDER");
    for (size_t index = 0; index < G_N_ELEMENTS(files); index++) {
        g_autoptr(GString) text = g_string_new(nullptr);
        g_autofree char *path = g_build_filename(arguments[1], files[index].name, nullptr);
        g_autoptr(GError) error = nullptr;
        files[index].append(text);
        if (!g_file_set_contents(path, text->str, -1, &error))
            return refuse("%s", error->message);
    }
    return EXIT_SUCCESS;
}
