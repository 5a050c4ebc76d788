"""As a launch option, run starts the game whatever is in the way of logging, and doctor says what."""

import os
import resource

from harness import Case
from test_run import NEW_MANGOHUD


class Starting(Case):
    def setUp(self):
        super().setUp()
        self.notes = self.dir / f"frametail-{os.geteuid()}"

    def starts_unlogged(self, words, *options, **how):
        done = self.frametail("run", *options, "--", "/usr/bin/env", **how)
        self.assertEqual(dict(line.split("=", 1) for line in done.stdout.splitlines()), self.env)
        self.assertRegex(done.stderr, f"starting the game without logging: .*{words}")

    def test_each_fault_of_the_folder_is_survived_and_found_by_doctor(self):
        usual = dict(self.env)
        for change, words in (
            ({"HOME": f"{self.dir}/a,b"}, 'with "," in it'),
            ({"HOME": ""}, "set HOME"),
            ({"XDG_STATE_HOME": f"{self.dir}/".ljust(230, "x")}, "too long"),
            ({"XDG_STATE_HOME": str(self.write("file", ""))}, "a folder that you can write to"),
        ):
            self.env = usual | change
            self.assertIn(words, self.json("doctor")["next_step"])
            self.assertIn(words, self.refusal("run", "--min", "avg_fps=1", "--", "true"))
            self.starts_unlogged(words)
            self.env = usual
            self.assertIn(words, self.json("doctor")["unlogged_launch"]["reason"])
        self.assertRegex(self.frametail("doctor").stdout, f"started without logging.*\n.*{words}")
        self.frametail("run", "--", "true")
        self.assertIsNone(self.json("doctor")["unlogged_launch"])

    def test_a_folder_that_takes_no_more_bytes(self):
        self.starts_unlogged("too large", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
        self.assertEqual(list(self.store.iterdir()), [])

    def test_a_logger_that_is_missing_or_broken(self):
        self.env.update(PATH=str(self.dir / "bin"), MANGOHUD_CONFIG="read_cfg,fps_limit=30")
        self.starts_unlogged("not on the PATH", "--with", "mangohud")
        self.write("bin/mangohud", "#!/no/such/shell\n" + NEW_MANGOHUD).chmod(0o755)
        self.starts_unlogged("mangohud: cannot be started")

    def test_the_reason_is_not_kept_where_others_can_write(self):
        self.env["HOME"] = ""
        elsewhere = self.dir / "elsewhere"
        elsewhere.mkdir(0o700)
        self.notes.symlink_to(elsewhere)
        self.starts_unlogged("set HOME")
        self.assertEqual(list(elsewhere.iterdir()), [])
        self.notes.unlink()
        self.write(self.notes / "frametail-unlogged", "planted").parent.chmod(0o777)
        self.assertIsNone(self.json("doctor")["unlogged_launch"])
        self.env["XDG_RUNTIME_DIR"] = str(elsewhere)
        self.starts_unlogged("set HOME")
        self.assertIn("set HOME", self.json("doctor")["unlogged_launch"]["reason"])


class Doctor(Case):
    def test_it_survives_any_configuration(self):
        for text in ("window = 11m\n", "keep = 5\n[x]\n", b"\xff\xfe\0\0", "presentmon =\n", "x" * 70000):
            self.write("home/.config/frametail/config", text)
            done = self.frametail("doctor")
            self.assertIn("passed over", done.stderr)
            self.assertIn("Next step", done.stdout)

    def test_it_weighs_the_loose_logs(self):
        self.assertEqual(self.json("doctor")["loose_logs"], {"count": 0, "bytes": 0})
        for name in ("a_2025-01-01_12-00-00.csv", "mesa-overlay.csv", "a_2025-01-01_12-00-00.run/mesa-overlay.csv"):
            self.write(self.store / name, "x" * 1024)
        self.assertEqual(self.json("doctor")["loose_logs"], {"count": 2, "bytes": 2048})
        self.assertIn("2.0 KiB in 2 files", self.frametail("doctor").stdout)
