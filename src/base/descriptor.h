/* File descriptors. */
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <glib.h>

/* A descriptor, or -1, that g_auto closes. */
typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)

/* One write(2). A closed pipe or a limit on file size sets errno and raises no signal. */
ssize_t write_some(int descriptor, const void *bytes, size_t length);
/* Repeats write_some to the end. Sets errno on failure. */
bool write_all(int descriptor, const void *bytes, size_t length);
