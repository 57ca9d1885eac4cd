"""Asks an OpenCL driver which L it would choose, by launching a kernel without one."""

import ctypes
import ctypes.util
from ctypes import byref, c_char_p, c_size_t, c_uint, c_ulong, c_void_p

SOURCE = b"""kernel void tell(global ulong *local_size) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        for (uint d = 0; d < 3; d++) local_size[d] = get_local_size(d);
}"""
DEVICE_TYPE_ALL, DEVICE_NAME, MEM_READ_WRITE = 0xFFFFFFFF, 0x102B, 1
MOST_LISTED = 32


class Driver:
    """One device, by the name that clkit gives it."""

    def __init__(self, name: str) -> None:
        self.api = ctypes.CDLL(ctypes.util.find_library("OpenCL") or "libOpenCL.so.1")
        device = self.find_device(name)
        context = self.create("clCreateContext", None, 1, byref(device), None, None)
        self.queue = self.create("clCreateCommandQueue", context, device, c_ulong(0))
        program = self.create(
            "clCreateProgramWithSource", context, 1, byref(c_char_p(SOURCE)), None
        )
        self.call("clBuildProgram", program, 1, byref(device), None, None, None)
        self.kernel = self.create("clCreateKernel", program, b"tell")
        self.answer = self.create(
            "clCreateBuffer", context, c_ulong(MEM_READ_WRITE), c_size_t(24), None
        )
        self.call("clSetKernelArg", self.kernel, 0, c_size_t(8), byref(self.answer))

    def call(self, function: str, *arguments: object) -> None:
        if code := getattr(self.api, function)(*arguments):
            raise OSError(f"{function} failed with OpenCL error {code}")

    def create(self, function: str, *arguments: object) -> c_void_p:
        maker = getattr(self.api, function)
        maker.restype = c_void_p
        if handle := maker(*arguments, None):
            return c_void_p(handle)
        raise OSError(f"{function} failed")

    def list_handles(self, function: str, *arguments: object) -> list[c_void_p]:
        handles, count = (c_void_p * MOST_LISTED)(), c_uint(0)
        getattr(self.api, function)(*arguments, MOST_LISTED, handles, byref(count))
        return [c_void_p(handle) for handle in handles[: count.value]]

    def find_device(self, name: str) -> c_void_p:
        for platform in self.list_handles("clGetPlatformIDs"):
            for device in self.list_handles("clGetDeviceIDs", platform, c_ulong(DEVICE_TYPE_ALL)):
                found = ctypes.create_string_buffer(256)
                self.call("clGetDeviceInfo", device, DEVICE_NAME, c_size_t(256), found, None)
                if name in found.value.decode():
                    return device
        raise OSError(f"no device is called {name}")

    def local_size(self, global_size: list[int]) -> list[int]:
        """The driver's L for a kernel that needs next to nothing."""
        rank = len(global_size)
        sizes, chosen = (c_size_t * rank)(*global_size), (c_ulong * 3)()
        waits = (0, None, None)
        self.call(
            "clEnqueueNDRangeKernel", self.queue, self.kernel, rank, None, sizes, None, *waits
        )
        span = (c_size_t(0), c_size_t(24))
        self.call("clEnqueueReadBuffer", self.queue, self.answer, 1, *span, chosen, *waits)
        return list(chosen[:rank])
