"""`evaluate`, and the CEC suites on data folders that these tests write."""
import math
import random

import pytest

MINIMA = {"cec2017": range(100, 3001, 100),
          "cec2022": [300, 400, 600, 800, 900, 1800, 2000, 2200, 2300, 2400, 2600, 2700]}
SIZE = 10


def lines_of(rows, ending="\n"):
    return "".join(" ".join(map(repr, row)) + ending for row in rows)


def evaluate(flockfit, file, points, *options):
    lines = flockfit("evaluate", file, flockfit.file(lines_of(points)), "--set", "data.header=false", *options).stdout
    return [float(line) for line in lines.splitlines()[1:]]


class Instance:
    """A pipeline and its data. The matrix moves each coordinate one place, and the permutation reverses them."""

    def __init__(self, flockfit, suite, function, ending="\n"):
        self.flockfit = flockfit
        draw = random.Random(function)
        self.shifts = [[draw.uniform(-80, 80) for _ in range(SIZE + 3)] for _ in range(6)]
        self.folder = flockfit.fresh()
        self.folder.mkdir()
        matrix = [[int(j == (i + 1) % SIZE) for j in range(SIZE)] for i in range(SIZE)]
        for name, rows in {f"shift_data_{function}": self.shifts, f"M_{function}_D10": matrix * 6,
                           f"shuffle_data_{function}_D10": [[*range(SIZE, 0, -1)] * 3]}.items():
            (self.folder / f"{name}.txt").write_bytes(lines_of(rows, ending).encode())
        options = {"function": function, "data": self.folder.name}
        self.file = flockfit.pipeline(problem={"name": suite, "dimensions": SIZE}, **{f"problem.{suite}": options})

    def at(self, z, component=0):
        """The value where M (x - o) is z."""
        x = [self.shifts[component][j] + z[j - 1] for j in range(SIZE)]
        return evaluate(self.flockfit, self.file, [x])[0]


@pytest.mark.parametrize("suite", MINIMA)
def test_each_function_has_its_minimum_at_its_shift(flockfit, suite):
    for function, minimum in enumerate(MINIMA[suite], 1):
        z = [1 if (suite, function) == ("cec2017", 9) else 0] * SIZE
        assert Instance(flockfit, suite, function).at(z) == pytest.approx(minimum, abs=1e-9), function


def rastrigin(z):
    return sum((0.0512 * v) ** 2 + 10 - 10 * math.cos(2 * math.pi * 0.0512 * v) for v in z)


def schwefel(z):
    def term(w):
        folded = 500 - abs(w) % 500 if abs(w) > 500 else abs(w)
        return max(abs(w) - 500, 0) ** 2 / 1e4 / len(z) - math.copysign(folded, w) * math.sin(math.sqrt(folded))
    return sum(418.9828872724338 + term(10 * v + 420.9687462275036) for v in z)


def katsuura(z):
    sums = [sum(abs(2 ** k * v / 20 - round(2 ** k * v / 20)) / 2 ** k for k in range(1, 33)) for v in z]
    return 10 / len(z) ** 2 * (math.prod((1 + i * s) ** (10 / len(z) ** 1.2) for i, s in enumerate(sums, 1)) - 1)


def weierstrass(z):
    return sum((math.cos(2 * math.pi * 3 ** k * (v / 200 + 0.5)) + 1) / 2 ** k for v in z for k in range(21))


@pytest.mark.parametrize("suite, function, start, z, formula", [
    ("cec2017", 1, 0, [2, 3], lambda z: 4 + 9e6),
    ("cec2017", 2, 0, [-2.5, 3, -2], lambda z: 19.5),
    ("cec2017", 10, 0, [3, 19, -95, 0, 0, 0, 0, 0, 0, 0], schwefel),
    ("cec2017", 11, 0, [1, 2, 3, 4], rastrigin),
    ("cec2017", 19, 2, [3.3, -7.1], weierstrass),
    ("cec2022", 8, 7, [1.7, -3.3, 9.1], lambda z: katsuura(z[::-1]))])
def test_a_group_of_coordinates_follows_its_formula(flockfit, suite, function, start, z, formula):
    value = Instance(flockfit, suite, function).at([0] * start + z + [0] * (SIZE - start - len(z)))
    assert value - MINIMA[suite][function - 1] == pytest.approx(formula(z), rel=1e-9)


@pytest.mark.parametrize("ending", ["\n", "\r\n", " \r\n\r\n"])
def test_a_composition_has_each_bias_at_that_components_shift(flockfit, ending):
    instance = Instance(flockfit, "cec2022", 12, ending)
    assert [instance.at([0] * SIZE, k) - 2700 for k in range(6)] == pytest.approx([0, 300, 500, 100, 400, 200])


@pytest.mark.parametrize("name, damage, complaint", [
    ("M_29_D10.txt", None, "is missing"),
    ("M_29_D10.txt", lambda text: text[:100], "50 of 300 numbers"),
    ("M_29_D10.txt", lambda text: text[2:], "599 numbers"),
    ("M_29_D10.txt", lambda text: text.replace("1", "1,5", 1), "item 2 of line 1 is not a number"),
    ("shift_data_29.txt", lambda text: "", "0 of 3 lines"),
    ("shift_data_29.txt", lambda text: "1 2\n" + text, "2 of 10 numbers"),
    ("shift_data_29.txt", lambda text: "nan " + text, "not a number"),
    ("shuffle_data_29_D10.txt", lambda text: text.replace("10", "11", 1), "each number from 1 to 10")])
def test_a_bad_data_file_is_named(flockfit, name, damage, complaint):
    instance = Instance(flockfit, "cec2017", 29)
    path = instance.folder / name
    if damage:
        path.write_text(damage(path.read_text()))
    else:
        path.unlink()
    message = flockfit.refusal("run", instance.file)
    assert name in message and complaint in message


def test_a_wrong_folder_is_refused(flockfit):
    instance = Instance(flockfit, "cec2022", 1)
    assert "not a folder" in flockfit.refusal("run", instance.file, "--set", "problem.cec2022.data=absent")
    (instance.folder / "shift_data_30.txt").touch()
    assert "another year" in flockfit.refusal("run", instance.file)


def test_data_is_found_from_the_pipelines_folder_and_from_the_saved_pipeline(flockfit):
    instance, out = Instance(flockfit, "cec2022", 1), flockfit.fresh()
    flockfit("run", instance.file, "--out", out, cwd=instance.folder)
    first = flockfit.results(out).json()
    assert first["warnings"] == [] and flockfit.run(out / "pipeline.toml").json()["best"] == first["best"]


@pytest.mark.parametrize("command, name", [("run", "result"), ("compare", "comparison")])
def test_results_say_that_a_drawn_instance_is_not_official(flockfit, command, name):
    results = flockfit.run(flockfit.pipeline(problem={"name": "cec2022"}, search={"evaluations": 100}), command=command)
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    for text in results.stderr, results.json(name)["warnings"][0], page:
        assert "not the official CEC 2022 suite" in text


def test_show_gives_formulas_and_boxes_and_the_list_does_not(flockfit):
    assert "[-5, 10] x [0, 15]" in flockfit("plugin", "show", "classic").stdout
    assert "10^6" in flockfit("plugin", "show", "cec2017").stdout
    assert "10^6" not in flockfit("plugin", "list").stdout


@pytest.mark.parametrize("text", ["0.25,0\n1,0\n", "a;b\r\n0,25;0\r\n1;0\r\n", "score,x2,x1\n7,0,0.25\n8,0,1\n",
                                  "x0,x1\n0.25,0\n1,0\n"])
def test_evaluate_prints_each_objective_of_each_point(flockfit, text):
    file = flockfit.pipeline(problem={"name": "zdt1", "dimensions": 2})
    assert flockfit("evaluate", file, flockfit.file(text)).stdout == "f1,f2\n0.25,0.5\n1,0\n"


def test_evaluate_gives_the_score_that_a_run_found(flockfit):
    file = flockfit.pipeline(seed=5, problem={"name": "cec2017", "dimensions": 10})
    best = flockfit.run(file).json()["best"]
    assert evaluate(flockfit, file, [[best["parameters"][f"x{j + 1}"] for j in range(10)]]) == [best["score"]]


def test_evaluate_names_what_is_wrong_with_its_input(flockfit):
    file = flockfit.pipeline(problem={"name": "classic", "dimensions": 4})
    for text, complaint in {"5,2,3\n": "3 coordinates", "5,2,3,1\n5,,3,1\n": "point 2",
                            "0,1,2,3\n5,2,3,1\n": "data.header=false", "about 5,2,3,1\n5,2,3,1\n": "first row",
                            "a,b,c,d\n1,red,3,4\n1,blue,3,4\n": "'b'"}.items():
        assert complaint in flockfit.refusal("evaluate", file, flockfit.file(text))
    points = flockfit.file("5,2,3,1\n0,101,0,0\n")
    done = flockfit("evaluate", file, points)
    assert done.stdout == "f1\n39\n10201\n" and "Point 2" in done.stderr
    assert "no [problem]" in flockfit.refusal("evaluate", flockfit.pipeline(flockfit.friedman(20)), points)


def test_a_resume_looks_at_the_data_and_not_at_its_path(flockfit):
    instance = Instance(flockfit, "cec2022", 1)
    resume = ["run", instance.file, "--out", flockfit.run(instance.file).folder, "--resume"]
    moved = instance.folder.rename(flockfit.fresh())
    flockfit(*resume, "--set", f"problem.cec2022.data={moved}")
    (moved / "shift_data_1.txt").write_text(lines_of([[1] * SIZE]))
    assert "data changed" in flockfit.refusal(*resume, "--set", f"problem.cec2022.data={moved}")
