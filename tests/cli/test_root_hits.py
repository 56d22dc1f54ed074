import unittest

import h5py
import uproot
from command import command_line
from transport_files import TRACKER, TransportTest


class RootHits(TransportTest):
    def test_uproot_reads_what_hdf5_holds(self) -> None:
        # The steps fill several baskets, and the last run has no hits at all.
        for kind, direction, least in (("steps", 1, 10**5), ("cells", 1, 1000), ("cells", -1, 0)):
            run = {
                "hits": kind,
                "sensitive": "plastic é",
                "energy": 50,
                "events": 3000,
                "direction": f"{direction},0,0",
            }
            self.summary_of(command_line(TRACKER, **run))
            tables = {name: self.table(name) for name in ("hits", "volumes")}
            with h5py.File(self.folder / "tercet-out/hits.h5") as file:
                about = dict(file.attrs)
                units = {("hits", name): data.attrs["units"] for name, data in file["hits"].items()}
            self.assertGreaterEqual(len(tables["hits"]["event"]), least)

            self.summary_of(command_line(TRACKER, hits_format="root", **run))
            with uproot.open(self.folder / "tercet-out/hits.root") as file:
                for name, table in tables.items():
                    self.assert_same(file[name].arrays(library="np"), table)
                found = file["about"].arrays(library="np")
                self.assertEqual({key: values[0] for key, values in found.items()}, about)
                listed = file["units"].arrays(["tree", "branch", "units"], library="np", how=tuple)
                self.assertLessEqual(
                    units.items(), {(t, b): u for t, b, u in zip(*listed, strict=True)}.items()
                )


if __name__ == "__main__":
    unittest.main()
