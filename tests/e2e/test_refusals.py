"""Input that must get a refusal, and neither a pass nor an endless wait."""

import subprocess

from harness import PATIENCE_S, Case


class Refusals(Case):
    def test_thousands_points_and_polls_pass_no_gate(self):
        points = "frame;frame_time_us\n" + "".join(f"{row};16.{700 + row}\n" for row in range(200))
        polls = "Timestamp,Frametime (ms)\n" + "".join(f"2026-01-01 12:00:{row:02},16.8\n" for row in range(60))
        for text, words in ((points, 'point in "16.700" could separate decimals or thousands'), (polls, "are samples")):
            for command in ("report", "watch"):
                self.assertIn(words, self.refusal(command, "-", "--min", "avg_fps=30", stdin=text))

    def test_an_endless_line(self):
        slow = "echo 10; echo 10; head -c 200000 /dev/zero | tr '\\0' 7; while printf 7; do sleep 0.05; done"
        readers = []
        for command in (["watch", "-"], ["report", "-"], ["send", "-", "-"]):
            writer = self.spawn("sh", "-c", slow, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            with writer.stdout:
                readers.append(
                    self.spawn(
                        *self.program, *command, stdin=writer.stdout, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                    )
                )
        self.assertRegex(self.refusal("report", "/dev/zero"), "binary|endless")
        for reader in readers:
            self.assertIn(b"line 3: an endless line", reader.communicate(timeout=PATIENCE_S)[1])
            self.assertEqual(reader.returncode, 3)
