import unittest

from command import TERCET, WATER, CommandTest, command_line

WATER_BOX = '<box name="water_box" lunit="mm" x="200" y="200" z="200"/>'


class BadInput(CommandTest):
    def assert_refused(self, line, *words):
        done = self.run_line(line)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertRegex(done.stderr, r"\Aerror: [^\n]+\n\Z")
        for word in words:
            self.assertIn(word, done.stderr)
        self.assertFalse((self.folder / "tercet-out").exists())

    def test_options(self):
        for option, value, word in [
            ("particle", "proton", "'proton'"),
            ("particle", None, "required"),
            ("energy", "10furlongs", "'furlongs'"),
            ("energy", "1,5", "decimal point"),
            ("energy", "101TeV", "100 TeV"),
            ("energy", "99eV", "100 eV"),
            ("energy", "-1", "beyond"),
            ("energy", "nan", "'nan'"),
            ("position", "0,0,5m", "outside the world"),
            ("position", "1,2", "X,Y,Z"),
            ("direction", "0,0,0", "nowhere"),
            ("direction", "up", "isotropic"),
            ("field", "0,0,1mm", "'mm'"),
            ("field", "0,0,1e9", "limit"),
            ("cut", "-1", "-1 mm"),
            ("events", "0", "whole number"),
            ("events", "1e12", "4000000000"),
            ("seed", "-3", "whole number"),
            ("depth", "10,5,5", "rising"),
            ("device", "tpu", "auto, cpu or gpu"),
            ("colour", "red", "--help"),
        ]:
            with self.subTest(option=option, value=value):
                self.assert_refused(command_line(**{option: value}), option, word)

    def test_a_gpu_that_is_not_there(self):
        done = self.run_line(command_line(device="gpu"), env={"CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual(done.returncode, 2)
        self.assertIn("--device cpu", done.stderr)

    def test_files(self):
        self.assert_refused(command_line("absent.gdml"), "absent.gdml", "No such file")
        self.assert_refused(command_line(self.folder), "folder")
        self.assert_refused(command_line(out=WATER), "--out")
        for name, text, word in [
            ("empty.gdml", b"", "not well-formed"),
            ("cut.gdml", WATER.read_bytes()[:400], "not well-formed"),
            ("binary.gdml", bytes(range(256)), "not well-formed"),
            ("page.gdml", b"<html/>", "<gdml>"),
            ("bare.gdml", b"<gdml/>", "<structure>"),
            ("bad.toml", b"events = = 3", "bad.toml:1"),
            ("key.toml", b"\nenergie = 3", "key.toml:2: energie: unknown key"),
            ("twice.toml", b"cut = 3\nCut = 4", "found twice"),
            ("short.toml", b"events = 3", "'geometry'"),
            ("unit.toml", b'geometry = "x"\nparticle = "e-"\nenergy = "3 J"', "unit.toml:3"),
        ]:
            with self.subTest(name):
                (self.folder / name).write_bytes(text)
                line = [TERCET, "transport", name] if name.endswith("toml") else command_line(name)
                self.assert_refused(line, name, word)

    def test_gdml(self):
        union = '<union name="water_box"><first ref="x"/></union>'
        for old, new, *words in [
            ('<materialref ref="G4_WATER"/>', "", ":11:", "'water' has no material"),
            ("G4_WATER", "G4_WINE", ":11:", "G4_WINE"),
            ('<solidref ref="water_box"/>', "", ":11:", "no solid"),
            ('ref="water_box"', 'ref="nothing"', ":11:", "nothing"),
            ('lunit="mm" x="200"', 'lunit="cubit" x="200"', ":8:", "cubit"),
            ('x="200"', 'x="2,00"', ":8:", "2,00"),
            ('x="200"', 'x="-200"', ":8:", "water_box"),
            ('<volumeref ref="water"/>', '<volumeref ref="world"/>', "itself"),
            ('<world ref="world"/>', '<world ref="planet"/>', "planet"),
            (
                WATER_BOX,
                '<twistedbox name="water_box" PhiTwist="1" x="1" y="2" z="3"/>',
                ":8:",
                "G4TwistedBox",
            ),
            (WATER_BOX, '<polycone name="water_box" deltaphi="1"/>'),
            (WATER_BOX, union),
            (WATER_BOX, '<multiUnion name="water_box"/>', "GDML schema"),
            (WATER_BOX, '<tessellated name="water_box"/>', "GDML schema"),
        ]:
            with self.subTest(new=new, old=old):
                self.assert_refused(command_line(self.edited((old, new))), "edited.gdml", *words)

    def test_materials(self):
        atom = '<atom value="27"/>'
        element = (
            f'<isotope name="i" Z="13" N="27">{atom}</isotope>'
            '<element name="e"><fraction n="0" ref="i"/></element>'
        )
        for text, word in [
            (f'<material name="m" Z="13">{atom}</material>', "no density"),
            (f'<material name="m" Z="13"><D value="-1"/>{atom}</material>', "'-1'"),
            (f'<material name="m"><D value="1"/>{atom}</material>', "edited.gdml"),
            (
                f'{element}<material name="m"><D value="1"/><fraction n="1" ref="e"/></material>',
                "'m'",
            ),
            ('<loop for="i" from="1" to="1"/>', "never ends"),
        ]:
            with self.subTest(text):
                file = self.edited(
                    ("<materials/>", f"<materials>{text}</materials>"), ("G4_WATER", "m")
                )
                self.assert_refused(command_line(file), word)

    def test_modules(self):
        (self.folder / "broken.gdml").write_text("<gdml>\n<solids></gdml>")
        for name, word in [
            ("broken.gdml", "broken.gdml:2: not well-formed"),
            ("absent.gdml", "current folder"),
            ("edited.gdml", "includes itself"),
        ]:
            with self.subTest(name):
                file = self.edited(('<volumeref ref="water"/>', f'<file name="{name}"/>'))
                self.assert_refused(command_line(file), word)

    def test_a_full_disk_keeps_the_earlier_results(self):
        before = self.summary_of(command_line())
        limited = ["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh"]
        done = self.run_line(limited + command_line(seed=2))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"\] 100% .*\nerror: cannot write .*transport.h5.*\n\Z")
        self.assertEqual(self.summary(), before)

    def test_missing_data_is_a_failure_that_names_the_variable(self):
        done = self.run_line(command_line(), env={"G4LEDATA": "/nowhere"})
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"\Aerror: .*G4LEDATA.*\n\Z")


if __name__ == "__main__":
    unittest.main()
