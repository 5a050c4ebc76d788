"""Starting games: stand-ins that obey the loggers' settings, and then real ones under Xvfb."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from harness import FRAMETAIL, Case, frames_of, is_running, needs, wait_for
from screens import Tmux

MESA_GAME = """echo $$ >pid; echo chatter
log=${VK_LAYER_MESA_OVERLAY_CONFIG#output_file=}; log=${log%%,*}
echo 'device, format, fps, frame_timing(us)' >"$log"
frames() { yes '0, 0, 100.00, 10000' | head -n "$1" >>"$log"; }
"""
PLAYS_ON = "while frames 25; do sleep 0.05; done\n"
# It answers as MangoHud's own launcher does, and logs as that does from 0.6.9 on.
NEW_MANGOHUD = """[ "$1" = --version ] && echo v0.8.2 && exit
folder=${PRESSURE_VESSEL_FILESYSTEMS_RW##*:}
printf 'fps,frametime,gpu_load\\n50,20,97\\n50,20,97\\n' >"$folder/game_2025-01-01_12-00-00.csv"
exec "$@"
"""


class StandIns(Case):
    def game_pid(self):
        pid = int(wait_for(lambda: (self.dir / "pid").exists() and (self.dir / "pid").read_text()))
        self.addCleanup(lambda: is_running(pid) and os.kill(pid, signal.SIGKILL))
        return pid

    def run_game(self, body, *arguments):
        return self.watch("--with", "mesa", *arguments, "--", self.script("game", MESA_GAME + body), command="run")

    def test_duration_ends_the_games_whole_group(self):
        watcher = self.run_game("sleep 600 & echo $! >helper\n" + PLAYS_ON, "--duration", "2", "--min", "avg_fps=99")
        pid = self.game_pid()
        self.assertEqual((watcher.end()["process"], watcher.status), ("game", 0))
        self.assertFalse(is_running(pid) or is_running(int((self.dir / "helper").read_text())))
        self.assertEqual(next(self.store.glob("*/game.out")).read_text(), "chatter\n")

    def test_quitting_the_monitor_leaves_the_game_running(self):
        watcher = self.run_game(PLAYS_ON)
        pid = self.game_pid()
        watcher.until(frames_of)
        seen = frames_of(watcher.stop())
        self.assertTrue(is_running(pid))
        self.watch().until(lambda line: frames_of(line) > seen)

    def test_a_game_that_ends_is_judged_but_one_that_crashes_is_not(self):
        for ending, status, reason in (("exit 0", 0, ""), ("exit 7", 4, "status 7"), ("kill -KILL $$", 4, "crashed")):
            done = self.frametail(
                "run",
                "--with",
                "mesa",
                "--min",
                "avg_fps=60",
                "--record",
                "kept.csv",
                "--force",
                "--",
                self.script("game", f"{MESA_GAME}frames 300; {ending}"),
                status=status,
            )
            self.assertRegex(done.stdout, f"measured 100.00.*{reason}")
            for kept in ("@1", "kept.csv"):
                self.assertRegex(
                    self.frametail("report", kept, "--min", "avg_fps=60", status=status).stdout,
                    f"measured 100.00.*{reason}",
                )

    def test_a_launch_without_frames_is_named_and_passes_no_gate_on_its_folder(self):
        for game, status in ((MESA_GAME + "frames 300", 0), ("true", 3), (MESA_GAME + "frames 300", 0)):
            self.frametail("run", "--with", "mesa", "--json", "--", self.script("game", game), status=status)
        for command, gate in (
            (["report", self.store], ["--min", "avg_fps=60"]),
            (["compare", self.store, "--vs", self.store], ["--fail-if-worse", "5%"]),
        ):
            self.assertRegex(self.frametail(*command).stderr, "passed over .*logged no frames")
            self.assertIn("logged no frames", self.refusal(*command, *gate))

    def test_a_launcher_may_exit_and_a_helper_may_wipe_the_log(self):
        game = """(exec 3>"$log"; echo 'device, format, fps, frame_timing(us)' >&3
            for i in $(seq 41); do echo '0, 0, 100.00, 10000' >&3; done
            until [ -e wipe ]; do sleep 0.02; done; : >"$log"
            for i in $(seq 10); do echo '0, 0, 100.00, 10000' >&3; done) &"""
        watcher = self.run_game(game)
        watcher.until_frames(40)
        self.write("wipe", "")
        self.assertEqual(frames_of(watcher.end()), 50)

    def test_no_frames_says_what_to_check(self):
        self.assertRegex(self.refusal("run", "--json", "--", "true"), "no frames came. Check .*game.out")
        self.assertIn("frametail doctor", self.refusal("run", "--json", "--", "true"))

    def test_a_game_that_cannot_be_started_leaves_no_folder(self):
        self.write("broken", "#!/no/such/shell\n").chmod(0o755)
        for game in ("./no-such-game", "./broken", "./home"):
            for watching in (["--json"], []):
                self.assertIn("cannot be started", self.refusal("run", "--with", "mesa", *watching, "--", game))
        self.use_new_mangohud()
        self.assertIn("cannot be started", self.refusal("run", "--json", "--", "./no-such-game"))
        self.refusal("run", "--record", self.write("taken.csv", "mine"), "--", "true")
        self.assertEqual(list(self.store.iterdir()), [])

    def gate(self, body, status):
        return self.frametail(
            "run", "--with", "mesa", "--min", "avg_fps=60", "--", self.script("game", MESA_GAME + body), status=status
        ).stdout

    def test_a_game_that_fails_after_its_launcher_has_exited_is_not_judged(self):
        self.script("late", MESA_GAME + "while kill -0 $1; do sleep 0.02; done; frames 900; exit $2")
        for start in ("", "setsid"):
            self.assertIn("status 1", self.gate(f"{start} ./late $$ 1 &", 4))
            self.gate(f"{start} ./late $$ 0 &", 0)

    def test_a_service_that_stays_or_fails_after_the_game_does_not_spoil_the_run(self):
        self.gate("setsid sh -c 'echo $$ >pid; exec sleep 600' & frames 2000", 0)
        self.assertTrue(is_running(self.game_pid()))
        self.script("service", "until [ -e seen ]; do sleep 0.02; done; sleep 0.7; exit 1")
        watcher = self.run_game("setsid ./service & frames 2000", "--min", "avg_fps=60")
        watcher.until_frames(1999)
        game = Path(f"/proc/{self.game_pid()}")
        wait_for(lambda: not game.exists())
        self.write("seen", "")
        watcher.end()
        self.assertEqual(watcher.status, 0)

    def test_a_log_that_is_found_after_its_game_failed_does_not_excuse_it(self):
        """A crowded folder is scanned rarely, and the game's last log appears just after a scan."""
        self.script(
            "late",
            MESA_GAME
            + """until [ -e fail ]; do sleep 0.02; done
            yes 10 | head -n 300 >"${log%/*}/game_2025-01-01_12-00-00.csv"; exit 1""",
        )
        watcher = self.run_game(
            "setsid sh -c 'until [ -e over ] || [ ! -e game ]; do sleep 0.02; done' & ./late &", "--min", "avg_fps=60"
        )
        folder = next(self.store.iterdir())
        empty = self.write("empty", "")
        for number in range(40000):
            os.link(empty, folder / f"{number}.csv")
        self.write(folder / "game_2025-01-01_11-00-00.csv", "10\n" * 2000)
        watcher.until_frames(2000)
        self.write("fail", "")
        watcher.until(lambda line: len(line["streams"]) == 2)
        self.write("over", "")
        watcher.end()
        self.assertEqual(watcher.status, 4)
        self.assertIn("exited with status 1", watcher.errors)

    def test_duration_ends_a_game_in_a_session_of_its_own(self):
        self.script("late", MESA_GAME + "echo $$ >late-pid\n" + PLAYS_ON)
        watcher = self.run_game("(exit 1) & setsid ./late &", "--duration", "3", "--min", "avg_fps=99")
        self.assertGreater(frames_of(watcher.end()), 200)
        self.assertEqual(watcher.status, 0)
        self.assertFalse(is_running(int((self.dir / "late-pid").read_text())))

    def test_the_game_of_a_test_ends_when_frametail_is_killed(self):
        watcher = self.run_game(PLAYS_ON, "--duration", "600")
        pid = self.game_pid()
        watcher.process.kill()
        wait_for(lambda: not is_running(pid))

    def test_a_recording_keeps_the_command_and_the_logger(self):
        self.use_new_mangohud()
        self.frametail("run", "--record", "a.csv", "--", "true", "two words")
        self.assertLessEqual(
            {"Command": "true", "Logger": "Vulkan layer and MangoHud 0.8.2"}.items(),
            self.report("a.csv")["notes"].items(),
        )
        self.frametail("run", "--record", "b.csv", "--note", "Command=mine", "--", "true")
        self.assertEqual(self.report("b.csv")["notes"]["Command"], "mine")

    def test_a_long_path_is_shortened_or_refused(self):
        game = self.script("a-game-with-a-rather-long-name", 'echo "$VK_LAYER_MESA_OVERLAY_CONFIG"')
        self.env["XDG_STATE_HOME"] = f"{self.dir}/".ljust(190, "x")
        self.assertEqual(
            len(self.frametail("run", "--with", "mesa", "--", game).stdout.split(",")[0].partition("=")[2]), 255
        )
        self.env["XDG_STATE_HOME"] += "x" * 10
        for arguments in (["--json", "--", game], ["--print-config"]):
            self.assertIn("too long", self.refusal("run", *arguments))

    def test_with_nothing_to_watch_it_becomes_the_game(self):
        game = self.spawn(
            FRAMETAIL,
            "run",
            "--with",
            "mesa",
            self.script("game", MESA_GAME + "frames 8; exit $1"),
            "9",
            stdout=subprocess.PIPE,
        )
        self.assertEqual((game.communicate()[0], game.returncode, self.game_pid()), (b"chatter\n", 9, game.pid))
        self.assertEqual(self.watch().until_frames(7)["format"], "Mesa overlay")

    def use_new_mangohud(self):
        self.env["PATH"] = f"{self.script('bin/mangohud', NEW_MANGOHUD).parent}:{self.env['PATH']}"

    def test_mangohud_is_given_the_settings_that_it_would_have_found(self):
        self.use_new_mangohud()
        game = self.script("games/game", 'echo "${MANGOHUD_CONFIG-unset}"; cat "$MANGOHUD_CONFIGFILE"')
        places = (
            "home/.config/MangoHud/MangoHud.conf",
            "home/.config/MangoHud/game.conf",
            "games/MangoHud.conf",
            "home/.config/MangoHud/wine-Quarry.conf",
            "chosen",
        )
        for number, place in enumerate(places):
            self.write(place, f" fps_limit = {number} # a cap\nlog_duration=5")
            if place == "chosen":
                self.env.update(MANGOHUD_CONFIGFILE=place, MANGOHUD_CONFIG="read_cfg,custom_text=a\\,b")
            seen = self.frametail("run", "--", game, "C:\\Games\\Quarry.exe").stdout
            self.assertRegex(seen, f"(?s)^unset\n.*\nfps_limit={number}\nlog_duration=5\n.*log_duration=0")
        self.assertIn("\ncustom_text=a,b\n", seen)

    @needs("bwrap")
    def test_the_systems_settings_come_before_the_users_where_mangohud_reads_them(self):
        self.use_new_mangohud()
        self.write("etc/MangoHud.conf", f"fps_limit=1\nlog_interval=9\noutput_folder={self.dir}/logs\n")
        self.write("home/.config/MangoHud/MangoHud.conf", "fps_limit=2\n")
        self.program = ["bwrap", "--dev-bind", "/", "/", "--bind", self.dir / "etc", "/etc", FRAMETAIL]
        game = self.script("game", 'cat "$MANGOHUD_CONFIGFILE"')
        self.assertIn("fps_limit=1", self.frametail("run", "--", game).stdout)
        self.assertIn("fps_limit=2", self.frametail("run", "--", game, "/SteamLinuxRuntime_sniper/run").stdout)
        found = self.json("doctor")
        self.assertEqual([item["place"] for item in found["obstacles"]], ["/etc/MangoHud.conf"])
        self.assertIn(f"{self.dir}/logs", [folder["path"] for folder in found["folders"]])
        self.script("bin/mangohud", NEW_MANGOHUD.replace("0.8.2", "0.6.9"))
        self.assertIn("fps_limit=2", self.frametail("run", "--", game).stdout)
        self.assertEqual(self.json("doctor")["obstacles"], [])

    def test_the_hud_that_mangoapp_draws_is_not_drawn_again(self):
        self.use_new_mangohud()
        self.env["MANGOHUD_CONFIGFILE"] = str(self.write("steam.conf", "preset=2\n"))
        game, mangoapp = self.script("game", 'cat "$MANGOHUD_CONFIGFILE"'), self.script("mangoapp", "echo; read line")
        for settings, is_hidden in (("/another.conf", False), (self.env["MANGOHUD_CONFIGFILE"], True)):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.spawn(mangoapp, env={"MANGOHUD_CONFIGFILE": settings}, **pipes).stdout.readline()
            self.assertIs("no_display=1" in self.frametail("run", "--", game).stdout, is_hidden)

    def test_a_live_mangohud_is_chosen_and_the_users_settings_stay(self):
        self.use_new_mangohud()
        self.env.update(MANGOHUD_CONFIG="fps_limit=30", PRESSURE_VESSEL_FILESYSTEMS_RW="/games")
        seen = self.frametail("run", "--", "env").stdout
        self.assertIn("MANGOHUD_CONFIG=fps_limit=30,control=", seen)
        self.assertIn(f"PRESSURE_VESSEL_FILESYSTEMS_RW=/games:{self.store}/", seen)
        self.assertIn("MangoHud", self.frametail("run", "--min", "avg_fps=50", "--", "true").stdout)

    def test_printed_settings_work_when_pasted(self):
        line = self.frametail("run", "--with", "mesa", "--print-config").stdout.splitlines()[1]
        self.spawn(
            "sh",
            "-c",
            line.replace("%command%", str(self.script("game", MESA_GAME + "frames 6"))),
            stdout=subprocess.DEVNULL,
        ).wait()
        self.watch().until_frames(5)
        printed = self.frametail("run", "--with", "mangohud", "--print-config").stdout
        self.assertIn(f"[preset 1]\ninherit\noutput_folder={self.store}\nautostart_log=1\nlog_interval=0\n", printed)

    def test_only_its_own_folder_is_pruned_oldest_first(self):
        outside = self.write("precious/mesa-overlay.csv", "x" * 9000)
        logs = [
            self.write(self.store / f"game_2025-01-0{day}_12-00-00.run/mesa-overlay.csv", "x" * 1000)
            for day in range(1, 5)
        ]
        for day, log in enumerate(logs):
            os.utime(log, (1e9 + day, 1e9 + day))
        (self.store / "link_2025-01-01_12-00-00.run").symlink_to(outside.parent)
        self.frametail("run", "--keep", "2.4K", "--", "true")
        self.assertEqual([log.parent.exists() for log in [*logs, outside]], [False, False, True, True, True])
        self.assertTrue(outside.exists())

    def test_pruning_leaves_what_is_the_users(self):
        launch = self.store / "game_2025-01-01_12-00-00.run"
        kept = [
            self.write(path, "mine")
            for path in (
                launch / "notes.txt",
                launch / "best.csv",
                self.store / "notes.txt",
                self.store / "game_2025-01-01_12-00-00.csv",
                self.store / "mine.run/game.out",
            )
        ]
        made = [
            self.write(launch / name, "x")
            for name in (
                "game.out",
                "game_2025-01-01_12-00-00.csv",
                "game_2025-01-01_12-00-00_summary.csv",
                "frametime_(ms)",
            )
        ]
        kept += [launch / "best_2025-01-01_12-00-00.csv", self.store / "recording.csv"]
        for recording, keep in zip(kept[-2:], ("1G", "0")):
            self.frametail(
                "run",
                "--with",
                "mesa",
                "--keep",
                keep,
                "--record",
                recording,
                "--",
                self.script("game", MESA_GAME + "frames 9"),
            )
        self.assertEqual([path for path in kept + made if path.exists()], kept)

    def test_pruning_leaves_a_running_game_that_closed_its_descriptors(self):
        closing = "import os; os.closerange(3, 1024); os.execv('./game', ['game'])"
        self.script("game", MESA_GAME + "frames 9; touch ready; exec sleep 600")
        game = self.spawn(
            FRAMETAIL, "run", "--with", "mesa", "--", sys.executable, "-c", closing, stdout=subprocess.DEVNULL
        )
        wait_for((self.dir / "ready").exists)
        log = next(self.store.glob("*/mesa-overlay.csv"))
        self.frametail("run", "--keep", "0", "--", "true")
        self.assertTrue(log.exists())
        game.kill()
        game.wait()
        self.frametail("run", "--keep", "0", "--", "true")
        self.assertFalse(log.parent.exists())


class Doctor(Case):
    def test_it_names_the_loggers_the_settings_in_the_way_and_the_folders(self):
        StandIns.use_new_mangohud(self)
        general = self.write(
            "home/.config/MangoHud/MangoHud.conf",
            f"no_display\n# log_duration=5\nlog_interval=0\noutput_folder={self.dir}\n",
        )
        own = self.write("home/.config/MangoHud/game.conf", "preset=0,1\nlog_interval=100\n")
        found = self.json("doctor")
        self.assertEqual(
            (found["loggers"][0]["version"], found["loggers"][0]["logs_live"], found["run_uses"], found["gamescope"]),
            ("0.8.2", True, "mangohud", False),
        )
        self.assertEqual(
            [(item["setting"], item["place"]) for item in found["obstacles"]],
            [("no_display=1", str(general)), ("preset=0,1", str(own)), ("log_interval=100", str(own))],
        )
        self.assertEqual(found["folders"][0], {"path": str(self.store), "exists": False})
        self.assertIn({"path": str(self.dir), "exists": True}, found["folders"])
        self.assertRegex(
            self.frametail("doctor").stdout,
            "(?s)MangoHud 0.8.2: logs live.*no_display=1 in .*Next step\n.*frametail run --",
        )

    def test_the_next_step_is_the_one_that_matters_most(self):
        self.env.update(PATH=str(self.dir / "bin"), XDG_DATA_DIRS=str(self.dir))
        self.assertIs(self.json("doctor")["run_uses_layer"], True)
        self.assertIn("Start the game", self.json("doctor")["next_step"])
        self.env["FRAMETAIL_NO_LAYER"] = "1"
        self.assertIn("turned off by FRAMETAIL_NO_LAYER", self.frametail("doctor").stdout)
        self.assertRegex(self.json("doctor")["next_step"], "Install MangoHud.*VK_LAYER_MESA_overlay")
        self.script("bin/mangohud", NEW_MANGOHUD.replace("0.8.2", "0.6.8"))
        self.assertIs(self.json("doctor")["loggers"][0]["logs_live"], False)
        self.script("bin/mangohud", NEW_MANGOHUD)
        for name, value, step in (
            ("XDG_CURRENT_DESKTOP", "gamescope", "log_session true"),
            ("DISABLE_MANGOHUD", "1", "Remove DISABLE_MANGOHUD"),
            ("XDG_STATE_HOME", "/a,b", "plainer"),
        ):
            self.env[name] = value
            self.assertIn(step, self.json("doctor")["next_step"])
        self.assertIn("gamescope runs this session", self.frametail("doctor").stdout)

    def test_a_login_over_ssh_finds_gamescope_by_its_overlay(self):
        self.env.update(XDG_DATA_DIRS=str(self.dir), PATH=str(self.dir / "bin"), FRAMETAIL_NO_LAYER="1")
        mangoapp = self.script("mangoapp", "echo; read line")
        for home, is_ours in ((self.dir / "another", False), (self.dir / "home", True)):
            overlay = self.spawn(mangoapp, env={"HOME": str(home)}, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            overlay.stdout.readline()
            self.assertIs(self.json("doctor")["gamescope"], is_ours)
        self.assertRegex(self.json("doctor")["next_step"], "overlay on.*log_session true.*level ends")
        printed = self.frametail("run", "--with", "mangohud", "--print-config").stdout
        self.write("home/.config/MangoHud/presets.conf", printed[printed.index("[preset") :])
        self.assertRegex(self.json("doctor")["next_step"], 'overlay on, start the game, and run "frametail"')
        self.script("bin/mangohud", NEW_MANGOHUD.replace("0.8.2", "0.6.8"))
        self.assertIn("0.6.9 or later", self.json("doctor")["next_step"])


@needs("Xvfb", "vkcube")
class RealGames(Case):
    CUBE = ["vkcube", "--width", "200", "--height", "150", "--present_mode", "0"]
    MESA_LOG = {
        "VK_INSTANCE_LAYERS": "VK_LAYER_MESA_overlay",
        "VK_LAYER_MESA_OVERLAY_CONFIG": "output_file=mesa.csv,fps_sampling_period=0,no_display",
    }

    def setUp(self):
        super().setUp()
        server = self.spawn(
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            "640x480x24",
            "-nolisten",
            "tcp",
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        self.env.update(
            DISPLAY=":" + server.stdout.readline().decode().strip(), XDG_RUNTIME_DIR=str(self.dir), LP_NUM_THREADS="1"
        )

    def test_the_dashboard_sees_vkcube_move_and_hitch(self):
        screen = Tmux.of(self, "mesa.csv", size=(120, 40))
        screen.shows("waiting")
        self.env.update(self.MESA_LOG)
        cube = self.spawn(*self.CUBE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        first = screen.shows(r"1% low +[\d.]+ +[\d.]+")[0]
        screen.lacks(first)
        screen.shows("Mesa overlay.*live")
        cube.send_signal(signal.SIGSTOP)
        self.assertRaises(subprocess.TimeoutExpired, cube.wait, 0.3)
        cube.send_signal(signal.SIGCONT)
        screen.shows(r"s ago +([3-9]\d\d ms|[\d.]+ s) ")

    @needs("mangohud")
    def test_mangohuds_log_is_picked_up_from_a_folder(self):
        (self.dir / "logs").mkdir()
        watcher = self.watch("logs")
        # This MangoHud writes its log only when logging stops, so Mesa's log tells when enough was drawn.
        # It logs nothing before its next reading of the sensors, so those are made frequent.
        self.env.update(
            self.MESA_LOG,
            MANGOHUD_CONFIG=f"output_folder={self.dir}/logs,control={self.dir.name},"
            "log_interval=0,fps_limit=60,fps_sampling_period=20",
        )
        mesa_log = self.write("mesa.csv", "")
        self.spawn("mangohud", *self.CUBE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

        def draws(count):
            wanted = mesa_log.read_text().count("\n") + count
            wait_for(lambda: mesa_log.read_text().count("\n") >= wanted, mesa_log.read_text)

        draws(5)
        with socket.socket(socket.AF_UNIX) as control:
            control.connect(f"\0{self.dir.name}")
            control.sendall(b":logging=1;")
            draws(60)
            control.sendall(b":logging=0;")
            line = watcher.until(lambda line: frames_of(line) > 10)
        self.assertEqual((line["format"], line["process"], line["sampled"]), ("MangoHud", "vkcube", False))
        self.assertLess(line["window"]["avg_fps"], 65)

    def check_live(self, game, expected_format):
        watcher = self.watch("--with", "mesa", "--", "sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *game, command="run")
        pid = StandIns.game_pid(self)
        seen = frames_of(watcher.until(frames_of))
        line = watcher.until(lambda line: frames_of(line) > seen + 100)
        self.assertEqual((line["state"], line["format"], line["skipped_rows"]), ("live", expected_format, 0))
        self.assertEqual(Path(f"/proc/{pid}/comm").read_text().strip(), game[0])

    def test_run_gives_live_figures_of_vkcube(self):
        self.check_live(self.CUBE, "Mesa overlay")

    @needs("glxgears")
    def test_run_gives_live_figures_of_an_opengl_game(self):
        self.check_live(["glxgears"], "frame times")
