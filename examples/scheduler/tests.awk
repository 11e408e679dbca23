# Prints 500 random tests of 40 commands. Its own generator makes them the same under every awk.
BEGIN {
    count = split("spawn tick sleep wake lock unlock", commands)
    state = 1
    for (test = 1; test <= 500; test++)
        for (step = 1; step <= 40; step++) {
            state = state * 48271 % 2147483647
            printf "%s%s", commands[int(state / 1024) % count + 1], step < 40 ? " " : "\n"
        }
}
