#include "core/run/process_name.h"

#include <inttypes.h>

#include "base/text.h"

bool process_name_is(const char *process, const char *name)
{
    struct span a = span_of(process);
    struct span b = span_of(name);

    a.length -= span_ends_with(a, ".exe") ? 4 : 0;
    b.length -= span_ends_with(b, ".exe") ? 4 : 0;
    for (size_t i = 0; i < MIN(a.length, b.length); i++)
        if (to_lower(a.text[i]) != to_lower(b.text[i]))
            return false;
    return a.length == b.length;
}

bool process_is_named(const char *process, int64_t pid, const char *given)
{
    char number[24];

    text_format(number, sizeof number, "%" PRId64, pid);
    return process_name_is(process, given) || (pid != PID_UNKNOWN && strcmp(number, given) == 0);
}

bool process_name_is_stand_in(const char *process)
{
    return strcmp(process, "<unknown>") == 0 || strcmp(process, "<error>") == 0;
}

bool process_name_is_unknown(const char *process)
{
    return process[0] == '\0' || process_name_is_stand_in(process);
}

bool process_name_is_scaler(const char *process)
{
    static const char *const names[] = {
        "LosslessScaling",     "Lossless Scaling",    "Magpie",
        "Magpie.App",          "Magpie.Core",         "IntegerScaler",
        "IntegerScaler_64bit", "IntegerScaler_32bit", "ShaderGlass",
        "ShaderBeam"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (process_name_is(process, names[i]))
            return true;
    return false;
}

bool process_name_is_background(const char *process)
{
    static const char *const names[] = {"dwm",
                                        "csrss",
                                        "explorer",
                                        "LogonUI",
                                        "ApplicationFrameHost",
                                        "ShellExperienceHost",
                                        "ShellHost",
                                        "StartMenuExperienceHost",
                                        "SearchHost",
                                        "SearchApp",
                                        "TextInputHost",
                                        "SystemSettings",
                                        "Taskmgr",
                                        "LockApp",
                                        "Widgets",
                                        "wallpaper32",
                                        "wallpaper64",
                                        "Lively",
                                        "GameBar",
                                        "chrome",
                                        "chromium",
                                        "firefox",
                                        "msedge",
                                        "msedgewebview2",
                                        "opera",
                                        "brave",
                                        "vivaldi",
                                        "steam",
                                        "steamwebhelper",
                                        "EpicGamesLauncher",
                                        "EpicWebHelper",
                                        "Battle.net",
                                        "EADesktop",
                                        "Origin",
                                        "UbisoftConnect",
                                        "upc",
                                        "UplayWebCore",
                                        "GalaxyClient",
                                        "Riot Client",
                                        "RiotClientUx",
                                        "XboxPcApp",
                                        "Discord",
                                        "Spotify",
                                        "slack",
                                        "ms-teams",
                                        "Code",
                                        "devenv",
                                        "obs64",
                                        "NVIDIA Overlay",
                                        "NVIDIA Share",
                                        "NVIDIA app",
                                        "RadeonSoftware",
                                        "PresentMon",
                                        "PresentMonUI",
                                        "CapFrameX",
                                        "WindowsTerminal",
                                        "OpenConsole",
                                        "conhost",
                                        "alacritty",
                                        "wezterm-gui",
                                        "kitty",
                                        "gamescope",
                                        "Xwayland"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (to_lower(process[0]) == to_lower(names[i][0]) && process_name_is(process, names[i]))
            return true;
    return process_name_is_scaler(process);
}
