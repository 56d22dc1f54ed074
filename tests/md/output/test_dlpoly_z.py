import shutil
import unittest

from command import TERCET
from md_command import DLPOLY_Z, INPUTS, MdTest


class DlpolyZ(MdTest):
    def dlpoly(self, *words, status=0, program=DLPOLY_Z, **variables):
        quiet = {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
        done = self.run_line([program, *words], env=quiet | variables)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def test_it_is_tercet_md(self):
        self.md("--out=expected")
        self.dlpoly()
        self.assertEqual(self.read("REVCON"), self.read("expected/REVCON"))

    def test_paths_are_relative_to_the_working_directory(self):
        (self.folder / "my inputs").mkdir()
        (self.folder / "CONTROL").rename(self.folder / "my inputs/run")
        for words in [
            ("-c", "my inputs/run", "-o", "log"),
            ("--output", "log", "--control", "my inputs/run"),
            ("-c my inputs/run", "-o log"),
            ("my inputs/run", "-o", "log", "--precision=mixed"),
        ]:
            with self.subTest(words):
                self.dlpoly(*words)
                self.assertIn("run terminated after", self.read("log"))
                (self.folder / "log").unlink()
                self.assertEqual(set(self.files("my inputs")), {"run"})
        self.assertEqual(self.summary()["precision"], "mixed")

    def test_output_to_the_screen(self):
        self.assertIn("run terminated after", self.dlpoly("-o", "SCREEN").stdout)
        self.assertFalse({"SCREEN", "OUTPUT"} & set(self.files()))

    def test_what_runs_nothing(self):
        self.assertIn("Usage", self.dlpoly("-h").stdout)
        self.assertEqual(self.dlpoly("-V").stdout, self.run_line([TERCET, "--version"]).stdout)
        self.assertIn("--replay", self.dlpoly("--replay", status=2).stderr)
        self.assertIn("file name", self.dlpoly("-c", status=2).stderr)
        self.assertEqual(set(self.files()), INPUTS)

    def test_copies_that_are_not_connected_are_refused(self):
        done = self.dlpoly(status=2, SLURM_PROCID="0", SLURM_STEP_NUM_TASKS="4")
        self.assertIn("4 copies", done.stderr)
        self.assertIn("--mpi=pmix", done.stderr)
        self.assertEqual(self.dlpoly(status=2, PMI_RANK="3", PMI_SIZE="4").stderr, "")
        self.assertEqual(set(self.files()), INPUTS)
        self.dlpoly(SLURM_PROCID="0", SLURM_NTASKS="4")  # as in a batch script
        self.dlpoly(SLURM_PROCID="3", SLURM_STEP_NUM_TASKS="4", TERCET_INDEPENDENT="1")
        self.assertEqual(self.revcon_step(), 40)

    def test_a_copy_finds_tercet_on_the_path(self):
        copy = shutil.copy(DLPOLY_Z, self.folder)
        self.assertIn("PATH", self.dlpoly(program=copy, status=1, PATH=str(self.folder)).stderr)
        self.dlpoly(program=copy, PATH=str(TERCET.parent))
        self.assertEqual(self.revcon_step(), 40)


if __name__ == "__main__":
    unittest.main()
