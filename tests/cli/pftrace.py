"""Decodes a trace with Perfetto's own protobuf classes, and holds it to the format's rules."""

from collections import defaultdict
from dataclasses import dataclass, field

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent


@dataclass
class Slice:
    name: str
    category: str
    track: str
    parents: tuple
    notes: dict
    start: int
    rank: int
    end: int = None

    def seconds(self):
        return 1e-9 * (self.end - self.start)


@dataclass
class Decoded:
    threads: dict = field(default_factory=dict)  # the name of each thread's number
    slices: list = field(default_factory=list)
    counters: dict = field(default_factory=lambda: defaultdict(list))

    def named(self, name):
        return [one for one in self.slices if one.name == name]


def describe(descriptor, names, decoded):
    assert descriptor.uuid not in names, "a track is described twice"
    assert not descriptor.HasField("parent_uuid") or descriptor.parent_uuid in names
    thread = descriptor.thread
    names[descriptor.uuid] = (
        descriptor.name or thread.thread_name or descriptor.process.process_name
    )
    assert names[descriptor.uuid], "a track has no name"
    if descriptor.HasField("thread"):
        decoded.threads[thread.tid] = thread.thread_name


def decode(path):
    trace = Trace.FromString(path.read_bytes())
    size = trace.ByteSize()
    trace.DiscardUnknownFields()
    assert trace.ByteSize() == size, "there are fields that Perfetto does not know"
    decoded, names, counting = Decoded(), {}, set()
    stacks, clocks = defaultdict(list), defaultdict(int)
    for packet in trace.packet:
        if packet.HasField("track_descriptor"):
            describe(packet.track_descriptor, names, decoded)
            if packet.track_descriptor.HasField("counter"):
                counting.add(packet.track_descriptor.uuid)
            continue
        event, time = packet.track_event, packet.timestamp
        track, stack = event.track_uuid, stacks[event.track_uuid]
        assert packet.trusted_packet_sequence_id > 0
        assert time >= clocks[track] and time > 0, f"time runs backwards on {names[track]}"
        clocks[track] = time
        assert (event.type == TrackEvent.TYPE_COUNTER) == (track in counting)
        if event.type == TrackEvent.TYPE_COUNTER:
            decoded.counters[names[track]].append(event.counter_value)
        elif event.type == TrackEvent.TYPE_SLICE_BEGIN:
            notes = {note.name: note.uint_value for note in event.debug_annotations}
            parents = tuple(outer.name for outer in stack)
            category, rank = event.categories[0], track >> 32
            stack.append(Slice(event.name, category, names[track], parents, notes, time, rank))
            decoded.slices.append(stack[-1])
        else:
            assert event.type == TrackEvent.TYPE_SLICE_END
            stack.pop().end = time
    return decoded
