"""The Prometheus endpoint, by hand and through a real Prometheus."""

import json
import re
import resource
import select
import socket
import subprocess
import urllib.error
import urllib.parse
import urllib.request

from harness import HEADER, PATIENCE_S, Case, free_port, needs, rows, wait_for


def get(port, path):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        f"http://127.0.0.1:{port}{path}", timeout=PATIENCE_S
    ) as reply:
        return reply.read().decode()


class Metrics(Case):
    def monitor(self, frames_ms, name="Game.exe"):
        port = free_port(socket.SOCK_STREAM)
        watcher = self.watch("-", "--metrics", port, stdin=subprocess.PIPE)
        watcher.write(HEADER + rows(frames_ms, name))
        watcher.until_frames(len(frames_ms))
        return port, watcher

    def test_the_names_and_values_are_as_documented(self):
        port, _ = self.monitor([10] * 250 + [90] + [10] * 49)
        samples = dict(line.rsplit(" ", 1) for line in get(port, "/metrics").splitlines() if line[0] != "#")
        own = 'process="Game.exe",series="presented"'
        for name, value in {
            f"frames_total{{{own}}}": 300,
            f"hitches_total{{{own}}}": 1,
            f"frame_time_seconds_sum{{{own}}}": 3.08,
            f'frame_time_seconds_bucket{{{own},le="0.0172"}}': 299,
            f"window_max_frame_time_seconds{{{own}}}": 0.09,
            f'window_low_fps{{{own},low="1%",kind="percentile"}}': 100,
            "lost_datagrams_total": 0,
            'bottleneck{process="Game.exe",verdict="gpu"}': 1,
        }.items():
            self.assertEqual(float(samples["frametail_" + name]), value, name)
        self.assertIn("frametail_last_frame_age_seconds", samples)
        self.assertNotIn("0.1%", "".join(samples))
        self.assertNotIn("frames_per_joule", "".join(samples))

    def test_every_metric_of_the_run_is_served_in_base_units(self):
        port = free_port(socket.SOCK_STREAM)
        watcher = self.watch("-", "--metrics", port, stdin=subprocess.PIPE)
        watcher.write("Application,MsBetweenPresents,GPUPower,CPUPower,MsPCLatency\n")
        watcher.write("".join(f"Game.exe,{ms},200,50,30\n" for ms in [10] * 600 + [90] + [10] * 600))
        watcher.until_frames(1201)
        page = get(port, "/metrics")
        served = {
            name: float(value) for name, value in re.findall(r"(?m)^frametail_(run_\w+|hitches_total)\S* (.*)", page)
        }
        metrics = watcher.lines[-1]["metrics"]
        wanted = {
            "run_average_fps": 1201 / 12.09,
            "run_low_1_fps": metrics["low_1"],
            "run_low_01_fps": metrics["low_01"],
            "run_hitches_per_second": 1 / 12.09,
            "run_max_frame_time_seconds": 0.09,
            "hitches_total": 1,
            "run_latency_seconds": 0.03,
            "run_gpu_power_watts": 200,
            "run_cpu_power_watts": 50,
            "run_frames_per_joule": 1201 / 12.09 / 200,
        }
        for name, value in wanted.items():
            self.assertAlmostEqual(served[name], value, 6, name)
        self.assertEqual(len(served), sum(value is not None for value in metrics.values()))
        self.assertIn("# TYPE frametail_hitches_total counter\n", page)
        self.assertIn('run_latency_seconds{process="Game.exe",series="presented",kind="pc_latency_ms"}', page)

    def test_efficiency_is_the_rate_over_the_gpus_power(self):
        port = free_port(socket.SOCK_STREAM)
        watcher = self.watch("-", "--metrics", port, stdin=subprocess.PIPE)
        watcher.write("Application,MsBetweenPresents,GPUPower\n" + "Game.exe,10,200\n" * 300)
        self.keep_doing(lambda: watcher.write("Game.exe,10,200\n"))
        wait_for(
            lambda: 'frames_per_joule{process="Game.exe",series="presented"} 0.5\n' in get(port, "/metrics")
            if watcher.lines
            else False
        )

    def test_slow_and_oversized_requests_stall_nothing(self):
        port, watcher = self.monitor([10])
        for request in [b"GET /met"] * 50 + [b"GET /metrics HTTP/1.1\r\nX: " + b"x" * 60000]:
            client = socket.create_connection(("127.0.0.1", port))
            self.addCleanup(client.close)
            client.sendall(request)
        watcher.write(rows([10]))
        watcher.until_frames(2)
        self.assertIn('series="presented"} 2\n', get(port, "/metrics"))
        self.assertRaisesRegex(urllib.error.HTTPError, "404", get, port, "/")
        self.assertIn("cannot listen", self.refusal("-", "--metrics", port, stdin="10\n"))

    def connect(self, port, request):
        client = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_S)
        self.addCleanup(client.close)
        client.sendall(request)
        return client

    def test_a_long_chunk_size_line_ends_its_connection(self):
        port, _ = self.monitor([10])
        client = self.connect(port, b"GET /metrics HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1" * 40000)
        self.assertTrue(select.select([client], [], [], PATIENCE_S)[0])
        self.assertIn("frames_total", get(port, "/metrics?any=query"))

    def test_a_crowd_of_slow_connections_leaves_room_for_a_scrape_and_a_log(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 4096), hard))
        port = free_port(socket.SOCK_STREAM)
        watcher = self.watch(
            "log.csv", "--metrics", port, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        )
        for number in range(1100):
            self.connect(port, b"GET /met")
            if number % 100 == 0:
                self.assertIn("build_info", get(port, "/metrics"))
        self.write("log.csv", HEADER + rows([10] * 3))
        watcher.until_frames(3)
        self.assertIn('series="presented"} 3\n', get(port, "/metrics"))

    def test_a_trickle_does_not_keep_a_connection_open(self):
        port, _ = self.monitor([10])
        client = self.connect(port, b"GET /metrics HTTP/1.1\r\nX: ")

        def is_closed():
            try:
                client.sendall(b"x")
            except ConnectionError:
                return True
            return False

        wait_for(is_closed)

    @needs("promtool")
    def test_promtool_finds_nothing_to_object_to(self):
        demo_port = free_port(socket.SOCK_STREAM)
        self.watch("--metrics", demo_port, command="demo")
        for port in (demo_port, self.monitor([10] * 2000, 'a"b\\c.exe')[0]):
            done = subprocess.run(
                ["promtool", "check", "metrics"],
                input=get(port, "/metrics"),
                text=True,
                capture_output=True,
                check=False,
            )
            self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))

    @needs("prometheus")
    def test_prometheus_scrapes_two_monitors(self):
        targets = [f"127.0.0.1:{self.monitor([ms] * 200, name)[0]}" for ms, name in ((10, "A.exe"), (20, "B.exe"))]
        self.write(
            "prometheus.yml",
            json.dumps(
                {
                    "scrape_configs": [
                        {"job_name": "rigs", "scrape_interval": "500ms", "static_configs": [{"targets": targets}]}
                    ]
                }
            ),
        )
        port = free_port(socket.SOCK_STREAM)
        self.spawn(
            "prometheus",
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            f"--web.listen-address=127.0.0.1:{port}",
            stderr=subprocess.DEVNULL,
        )

        def rates():
            query = urllib.parse.quote("frametail_frame_time_seconds_count / frametail_frame_time_seconds_sum")
            try:
                found = json.loads(get(port, f"/api/v1/query?query={query}"))["data"]["result"]
            except OSError:
                return None
            return len(found) == 2 and {each["metric"]["process"]: float(each["value"][1]) for each in found}

        self.assertEqual(wait_for(rates), {"A.exe": 100, "B.exe": 50})
