/* Naming learners and their settings. */
#pragma once

#include "model/learner.h"

/* The learner that a spec such as "svm:tune=false" names. */
const Learner *spec_learner(const char *spec, Catalog catalog, whyseq_error **error);

/* `settings` with the spec's own added. In a spec's text values, + stands for a comma. */
whyseq_settings *spec_settings(const char *spec, const whyseq_settings *settings, Catalog catalog,
                               whyseq_error **error);

/* Checks a user's settings and gives each key its full name, LEARNER.OPTION. A short key goes to
 * every one of `specs` (ended by null) that has such an option. */
whyseq_settings *spec_qualify(const char *const *specs, const whyseq_settings *settings,
                              Catalog catalog, whyseq_error **error);

/* Checks a user's settings and adds the spec's own. Its learner's options get their short names. */
whyseq_settings *spec_short_settings(const char *spec, const whyseq_settings *settings,
                                     Catalog catalog, whyseq_error **error);
