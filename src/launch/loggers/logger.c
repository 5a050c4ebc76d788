#include "launch/loggers/logger.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/system.h"
#include "os/trace.h"

const struct logger *const loggers[LOGGERS_MAX + 1] = {
    &logger_mangohud, &logger_mesa, &logger_layer, &logger_presentmon, NULL,
};

const char *logger_choice_name(unsigned index)
{
    return loggers[index] != NULL && !loggers[index]->traces ? loggers[index]->name : NULL;
}

bool logger_is_for_this_system(const struct logger *logger)
{
    return logger->traces == system_has_event_tracing();
}

static void find_one(struct logger_install *install, const struct logger *logger, bool has_layer,
                     const char *asked_path)
{
    *install = (struct logger_install){.logger = logger, .has_layer = has_layer};
    install->is_usable = logger->find(install, asked_path, &install->trouble);
}

void logger_find(struct logger_install *install, unsigned index, const char *asked_path)
{
    if (index != LOGGER_AUTOMATIC) {
        find_one(install, loggers[index], false, asked_path);
        return;
    }
    find_one(install, &logger_layer, false, NULL);

    const bool has_layer = install->is_usable;
    install->timing = LOG_TIMING_UNKNOWN;
    for (unsigned i = 0; loggers[i] != NULL && install->timing != LOG_TIMING_LIVE; i++)
        if (logger_is_for_this_system(loggers[i]) && loggers[i] != &logger_layer)
            find_one(install, loggers[i], has_layer, asked_path);
}

void logger_describe(const struct logger_install *install, char *text, size_t size)
{
    text_format(text, size, "%s%s%s%s%s", install->has_layer ? logger_layer.title : "",
                install->has_layer ? " and " : "", install->logger->title,
                install->version[0] != '\0' ? " " : "", install->version);
}

bool logger_set_up(struct logger_setup *setup, const struct logger_install *install,
                   const struct logger_request *request, struct error *error)
{
    *setup = (struct logger_setup){0};
    if (install->logger->traces)
        return true;
    if ((install->has_layer && !logger_layer.set_up(setup, install, request, error)) ||
        !install->logger->set_up(setup, install, request, error))
        return false;
    /* Steam's container hides every path that is not shared with it. */
    logger_setup_append(setup, SHARED_FOLDERS_VARIABLE, "", ':', request->folder);
    return true;
}

void logger_setup_set(struct logger_setup *setup, const char *name, const char *value)
{
    ASSERT(setup->count < LOGGER_VARIABLES_MAX);
    setup->variables[setup->count++] = (struct variable){name, text_copy(value)};
}

void logger_setup_append(struct logger_setup *setup, const char *name, const char *otherwise,
                         char separator, const char *more)
{
    const char *before = system_variable(name)[0] != '\0' ? system_variable(name) : otherwise;
    const size_t size = strlen(before) + strlen(more) + 2;
    char *value = memory_new(size, 1);

    text_format(value, size, "%s%.*s%s", before, before[0] != '\0', &separator, more);
    logger_setup_set(setup, name, value);
    free(value);
}

void logger_setup_free(struct logger_setup *setup)
{
    for (size_t i = 0; i < setup->count; i++)
        free(setup->variables[i].value);
}
