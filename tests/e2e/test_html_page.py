"""The readings and the hitches on one log's page."""

import re

from harness import Case


class Page(Case):
    def page(self, log, *options):
        return self.frametail("report", "-", "--html", "-", *options, stdin=log).stdout

    def test_readings_cover_the_whole_run_and_leave_a_gap(self):
        page = self.page(
            "fps,frametime,gpu_temp,cpu_load\n" + "".join(f"10,100,{temp},0\n" * 6000 for temp in (40, 0, 80))
        )
        charts = dict(re.findall(r'(?s)<svg[^>]*aria-label="(.*?)">(.*?)</svg>', page))
        self.assertNotIn("Load", charts)
        ticks = [
            re.findall(r'x="([\d.]+)"[^>]*"middle">(.*?)<', charts[name])
            for name in ("Temperature", "Frame time over time")
        ]
        self.assertEqual((ticks[0], ticks[0][-1][1]), (ticks[1], "30:00"))
        labels = {
            text: float(y) - 4
            for y, text in re.findall(r'y="([\d.]+)" text-anchor="end">(\d+)<', charts["Temperature"])
        }
        per_degree = (labels["0"] - labels["80"]) / 80
        lines = [
            re.findall(r"(\d+) ([\d.]+)", line) for line in re.search(r'reading c0" d="M(.*?)"', page)[1].split("M")
        ]
        self.assertEqual(
            [{round((labels["0"] - float(y)) / per_degree) for _, y in line} for line in lines], [{40}, {80}]
        )
        self.assertEqual(
            [round((int(line[end][0]) - 52) / 828 * 30) for line in lines for end in (0, -1)], [0, 10, 20, 30]
        )

    def test_hitches_are_listed_and_those_left_out_are_counted(self):
        def lengths(count, *options):
            page = self.page("".join("10\n" * 100 + f"{100 + number}\n" for number in range(count)), *options)
            return [
                int(ms) for ms in re.findall(r">(\d+) ms<", page.partition("Hitch at")[2].partition("</table>")[0])
            ], page

        self.assertEqual(lengths(100)[0], list(range(100, 200)))
        listed, page = lengths(101)
        self.assertEqual(listed, list(range(200, 190, -1)))
        self.assertIn("91 shorter ones are left out", page)
        self.assertEqual(lengths(101, "--hitches")[0], list(range(100, 201)))
