/* Takes the console as the dashboard does, and then fails an assertion. */
#include "os/conhost.h"
#include "os/system.h"

int main(void)
{
    struct error error;

    system_prepare();

    const bool is_open = conhost_open(NULL, &error);
    ASSERT(!is_open);
    return 0;
}
