"""`run` with a real MangoHud that logs live, under the settings that people have. .ci/live-mangohud sets one up."""

import os
import select
import shutil
import socket
import statistics
import subprocess
import unittest

from harness import FRAMETAIL, Case, frames_of, needs, wait_for

LIVE = os.environ.get("LIVE_MANGOHUD")
CUBE = "vkcube --width 200 --height 150 --present_mode 0"
SETTINGS = "home/.config/MangoHud/"


@needs("Xvfb")
@unittest.skipUnless(LIVE, "needs LIVE_MANGOHUD")
class LiveMangoHud(Case):
    def setUp(self):
        super().setUp()
        server = self.spawn(
            "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        self.env.update(
            DISPLAY=f":{int(server.stdout.readline())}",
            XDG_RUNTIME_DIR=str(self.dir),
            LP_NUM_THREADS="1",
            PATH=f"{LIVE}/bin:{self.env['PATH']}",
            XDG_DATA_DIRS=f"{LIVE}/share",
        )

    def start(self, *game):
        watcher = self.watch("--with", "mangohud", "--duration", "600", "--", *(game or CUBE.split()), command="run")
        self.addCleanup(watcher.stop)
        return watcher

    def rates(self, program):
        """The median FPS of each of a program's logs that has enough rows."""
        logs = [log.read_text().splitlines()[4:-1] for log in sorted(self.store.glob(f"*/{program}_*[0-9].csv"))]
        return [statistics.median(float(row.partition(",")[0]) for row in rows[-9:]) for rows in logs if len(rows) >= 9]

    def check_logs_at(self, cap, program="vkcube"):
        wait_for(
            lambda: any(abs(rate - cap) < 1.5 for rate in self.rates(program)),
            lambda: (self.rates(program), [path.read_text() for path in self.store.glob("*/game.out")]),
        )

    def check_run(self, *game, program="vkcube"):
        watcher = self.start(*game)
        self.check_logs_at(20, program)
        line = watcher.until(frames_of)
        self.assertEqual((line["format"], line["process"]), ("MangoHud", program))

    def check_setting(self, setting, *game, **options):
        self.write(SETTINGS + "MangoHud.conf", f"{setting}\nfps_limit=20\nlog_interval=500\noutput_folder={self.dir}\n")
        self.check_run(*game, **options)

    def test_no_display(self):
        self.check_setting("no_display")

    def test_preset_0(self):
        self.check_setting("preset=0")

    def test_preset_1(self):
        self.check_setting("preset=1")

    def test_preset_2(self):
        self.check_setting("preset=2")

    def test_opengl_that_is_loaded_with_dlopen(self):
        self.check_setting("no_display", "dlopen-gl", program="dlopen-gl")

    def test_the_variable_alone(self):
        self.write(SETTINGS + "MangoHud.conf", "fps_limit=10\n")
        self.env["MANGOHUD_CONFIG"] = "no_display,fps_limit=20"
        self.check_run()

    def test_the_variable_over_a_chosen_file(self):
        self.env.update(
            MANGOHUD_CONFIG="read_cfg,fps_limit=20",
            MANGOHUD_CONFIGFILE=str(self.write("chosen", "no_display\nfps_limit=10\n")),
        )
        self.check_run()

    def test_each_program_of_a_launcher_gets_its_own_settings(self):
        self.write(SETTINGS + "MangoHud.conf", "no_display\nfps_limit=10\n")
        self.write(SETTINGS + "vkcube.conf", "no_display\nfps_limit=20\n")
        self.write("games/MangoHud.conf", "preset=0\nfps_limit=15\n")
        shutil.copy(f"{LIVE}/bin/glxgears", self.dir / "games")
        self.start("sh", "-c", f"{CUBE} & until [ -e play ]; do sleep 0.1; done; games/glxgears")
        self.check_logs_at(20)
        self.write("play", "")
        self.check_logs_at(15, "glxgears")

    @needs("bwrap")
    def test_the_systems_file_is_preferred_as_mangohud_itself_prefers_it(self):
        logging = f"autostart_log=1\noutput_folder={self.store}/alone\n"
        self.write("etc/MangoHud.conf", "fps_limit=20\n" + logging)
        self.write(SETTINGS + "MangoHud.conf", "fps_limit=10\n" + logging)
        (self.store / "alone").mkdir(parents=True)
        inside = ["bwrap", "--dev-bind", "/", "/", "--bind", self.dir / "etc", "/etc", "--die-with-parent"]
        alone = self.spawn(*inside, "mangohud", *CUBE.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.check_logs_at(20)
        alone.kill()
        self.write("etc/MangoHud.conf", "fps_limit=15\n")
        self.program = [*inside, FRAMETAIL]
        self.start("glxgears")
        self.check_logs_at(15, "glxgears")

    @needs("bwrap")
    def test_a_game_in_a_container_does_not_get_the_systems_file(self):
        self.write("etc/MangoHud.conf", "fps_limit=10\n")
        self.write(SETTINGS + "MangoHud.conf", "fps_limit=20\n")
        self.program = ["bwrap", "--dev-bind", "/", "/", "--bind", self.dir / "etc", "/etc", "--die-with-parent"]
        self.program.append(FRAMETAIL)
        # Only the copies in LIVE_MANGOHUD can have its library preloaded.
        container = f"LD_PRELOAD= bwrap --dev-bind / / --tmpfs /etc {CUBE}"
        self.start("sh", "-c", container)
        self.check_logs_at(20)

    def test_an_edit_takes_effect_and_logging_goes_on(self):
        self.check_setting("no_display")
        self.write("draft", "no_display\nfps_limit=12\n").rename(self.dir / SETTINGS / "MangoHud.conf")
        self.check_logs_at(12)

    def check_stops_the_log_of(self, program):
        self.assertEqual(list(self.store.glob("*/*_summary.csv")), [])
        with socket.socket(socket.AF_UNIX) as control:
            control.connect(f"\0{self.dir.name}")
            control.sendall(b":logging=0;")
            wait_for(lambda: list(self.store.glob(f"*/{program}_*_summary.csv")))

    def test_the_users_control_socket_stays_theirs(self):
        self.check_setting(f"no_display\ncontrol={self.dir.name}")
        self.check_stops_the_log_of("vkcube")

    def hold_socket(self, name):
        """As mangoapp does. The function that it returns says whether anybody has connected."""
        held = socket.socket(socket.AF_UNIX)
        self.addCleanup(held.close)
        held.bind(f"\0{name}")
        held.listen()
        return lambda: bool(select.select([held], [], [], 0)[0])

    def test_game_modes_settings_while_mangoapp_has_their_socket(self):
        was_called = self.hold_socket(self.dir.name)
        settings = f"control={self.dir.name}\nfsr_steam_sharpness=5\nno_display\n"
        self.env["MANGOHUD_CONFIGFILE"] = str(self.write("steam.conf", settings + "fps_limit=20\n"))
        self.check_run()
        self.write("steam.conf", settings + "fps_limit=12\n")
        self.check_logs_at(12)
        self.assertFalse(was_called())

    def test_a_socket_in_the_variable_that_is_taken_after_the_start(self):
        self.env["MANGOHUD_CONFIG"] = f"no_display,fps_limit=20,control={self.dir.name}"
        self.start("sh", "-c", f": >started; until [ -e play ]; do sleep 0.1; done; {CUBE}")
        wait_for((self.dir / "started").exists)
        was_called = self.hold_socket(self.dir.name)
        wait_for(lambda: "-%p\n" in next(self.store.glob("*/.mangohud.conf")).read_text())
        self.write("play", "")
        self.check_logs_at(20)
        self.assertFalse(was_called())

    def test_another_games_socket_of_the_same_shape_is_left_alone(self):
        was_called = self.hold_socket(f"{self.dir.name}-1")
        self.check_setting(f"no_display\ncontrol={self.dir.name}-%p")
        self.assertFalse(was_called())

    def test_a_launcher_that_has_the_users_socket_keeps_it_and_the_game_is_logged(self):
        launcher = f"{CUBE} & until [ -e play ]; do sleep 0.1; done; glxgears"
        self.check_setting(f"no_display\ncontrol={self.dir.name}", "sh", "-c", launcher)
        self.write("play", "")
        self.check_logs_at(20, "glxgears")
        self.assertEqual(len(self.rates("vkcube")), 1)
        self.check_stops_the_log_of("vkcube")

    def test_an_edit_does_not_end_the_logging_under_the_users_socket(self):
        self.check_setting(f"no_display\ncontrol={self.dir.name}")
        draft = self.write("draft", f"no_display\ncontrol={self.dir.name}\nfps_limit=12\n")
        draft.rename(self.dir / SETTINGS / "MangoHud.conf")
        self.check_logs_at(12)

    def test_becoming_the_game_with_the_longest_path(self):
        self.env.update(XDG_STATE_HOME=f"{self.dir}/".ljust(192, "x"), MANGOHUD_CONFIG="preset=0,fps_limit=20")
        self.store = self.dir / self.env["XDG_STATE_HOME"] / "frametail/logs"
        self.spawn(FRAMETAIL, "run", "--", *CUBE.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.check_logs_at(20)
