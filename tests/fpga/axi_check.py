"""Usage: axi_check.py traffic.v

Runs the kernel `traffic` of bus.cl in Icarus Verilog, between cocotbext-axi's models of an
AXI4-Lite master and of an AXI4 memory. Every channel stalls at random.
"""

import random
import struct
import sys
from pathlib import Path
from unittest import mock

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.runner import get_results, get_runner
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiRam

# Vitis puts the first argument at 0x10, and a reserved word after each. The range follows ours.
CONTROL, GLOBAL_ENABLE, ENABLES, STATUS = 0x00, 0x04, 0x08, 0x0C
IN, OUT, MARKS, COUNT, SALT, GLOBAL_SIZE = 0x10, 0x1C, 0x28, 0x34, 0x3C, 0x48
START, DONE, IDLE, READY, AUTO_RESTART, BUS_ERROR = 1, 2, 4, 8, 128, 2**31

# The first two start just short of a 4 KiB boundary, and one needs more than 32 bits.
ADDRESSES = {IN: 0x0FC0, OUT: 0x23_0000_0F00, MARKS: 0x8000}
WORDS, MARK_COUNT, GUARD = 1500, 9000, b"\xA5" * 64


def stalls(generator, share):
    while True:
        yield generator.random() < share


async def power_up(dut, generator, share):
    cocotb.start_soon(Clock(dut.ap_clk, 10, "ns").start())
    wiring = dict(clock=dut.ap_clk, reset=dut.ap_rst_n, reset_active_level=False)
    host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi_control"), **wiring)
    memory = AxiRam(AxiBus.from_prefix(dut, "m_axi_gmem"), size=2**40, **wiring)
    for model in host, memory:
        writes, reads = model.write_if, model.read_if
        for channel in (writes.aw_channel, writes.w_channel, writes.b_channel,
                        reads.ar_channel, reads.r_channel):
            channel.set_pause_generator(stalls(generator, share))
    dut.ap_rst_n.value = 0
    await ClockCycles(dut.ap_clk, 4)
    dut.ap_rst_n.value = 1
    while not await host.read_dword(CONTROL) & IDLE:
        pass
    return host, memory


def expected_for(values, salt):
    out = [(value + salt) % 2**32 for value in values]
    marks = bytearray(MARK_COUNT)
    for value in values[:len(values) // 8]:
        marks[value % MARK_COUNT] = (marks[value % MARK_COUNT] + 1 + (salt >> 32)) % 256
    for i in range(len(values) - 40):
        out[i + 40] ^= out[i]
    return struct.pack(f"<{len(out)}I", *out), bytes(marks)


async def set_arguments(host, count, salt):
    for register, address in ADDRESSES.items():
        await host.write_qword(register, address)
    await host.write_dword(COUNT, count)
    await host.write_qword(SALT, salt)
    await host.write_dwords(GLOBAL_SIZE, [1, 1, 1])


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def results_are_right_in_launch_after_launch(dut):
    generator = random.Random(1)
    host, memory = await power_up(dut, generator, 0.4)
    for count in WORDS, 100:
        values = [generator.getrandbits(32) for _ in range(count)]
        salt = generator.getrandbits(40)
        memory.write_dwords(ADDRESSES[IN], values)
        memory.write(ADDRESSES[OUT], bytes(4 * count) + GUARD)
        memory.write(ADDRESSES[MARKS], bytes(MARK_COUNT) + GUARD)
        await set_arguments(host, count, salt)
        await host.write_dword(CONTROL, START)
        while not await host.read_dword(CONTROL) & DONE:
            await ClockCycles(dut.ap_clk, 50)

        out, marks = expected_for(values, salt)
        assert memory.read(ADDRESSES[OUT], len(out + GUARD)) == out + GUARD
        assert memory.read(ADDRESSES[MARKS], len(marks + GUARD)) == marks + GUARD


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def the_control_block_is_as_vitis_has_it(dut):
    host, _ = await power_up(dut, random.Random(2), 0.6)
    await set_arguments(host, 0, 0x1122334455667788)
    await host.write(SALT + 1, b"\xFF")
    await host.write_dword(COUNT + 4, 5)
    assert await host.read_qword(SALT) == 0x112233445566FF88
    assert await host.read_dword(COUNT + 4) == 0

    await host.write_dword(ENABLES, 1)
    await host.write_dword(GLOBAL_ENABLE, 1)
    assert dut.interrupt.value == 0
    await host.write_dword(CONTROL, START)
    if dut.interrupt.value == 0:
        await RisingEdge(dut.interrupt)
    assert await host.read_dword(CONTROL) & (START | DONE | READY) == DONE | READY
    assert await host.read_dword(CONTROL) & DONE == 0
    assert await host.read_dword(STATUS) == 1
    await host.write_dword(STATUS, 1)
    assert dut.interrupt.value == 0

    await host.write_dword(CONTROL, START | AUTO_RESTART)
    for _ in range(3):
        await RisingEdge(dut.interrupt)
        await host.write_dword(STATUS, 1)
    await host.write_dword(CONTROL, 0)
    while not await host.read_dword(CONTROL) & IDLE:
        pass


async def launch(dut, host, control):
    """Returns every bit that the control register showed, up to the end of the launch."""
    await host.write_dword(CONTROL, control)
    seen = 0
    while not seen & IDLE:
        await ClockCycles(dut.ap_clk, 50)
        seen |= await host.read_dword(CONTROL)
    return seen


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_launch_is_not_done_after_an_error_from_memory(dut):
    host, memory = await power_up(dut, random.Random(3), 0.3)
    await set_arguments(host, 7, 0)
    # The model answers SLVERR if one of these functions raises an exception.
    for side, function in (memory.read_if, "_read"), (memory.write_if, "_write"):
        with mock.patch.object(side, function, side_effect=OSError):
            assert await launch(dut, host, START | AUTO_RESTART) & (DONE | BUS_ERROR) == BUS_ERROR
        assert await launch(dut, host, START) & (DONE | BUS_ERROR) == DONE


if __name__ == "__main__":
    runner = get_runner("icarus")
    runner.build(sources=[sys.argv[1]], hdl_toplevel="traffic_top", timescale=("1ns", "1ps"))
    results = runner.test(Path(__file__).stem, hdl_toplevel="traffic_top",
                          extra_env={"COCOTB_LOG_LEVEL": "WARNING"})
    sys.exit(get_results(results) != (3, 0))
