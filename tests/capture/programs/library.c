/* Built several times over, with HIDDEN naming its static function. */
static void HIDDEN(void)
{
}

void library_entry(void)
{
    HIDDEN();
}

__attribute__((constructor)) static void library_start(void)
{
}
