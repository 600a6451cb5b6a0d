"""A shared library, ELF or PE, laid out as a loader would lay it out at address 0."""

import re
import struct
from dataclasses import dataclass, field
from typing import NamedTuple

import pefile
from answers.program import backend_type
from elftools.elf.elffile import ELFFile

from build import run

PAGE = 4096


class Instruction(NamedTuple):
    offset: int
    code: bytes
    text: str  # as objdump has it, with a target as `@offset`


@dataclass
class Library:
    architecture: str  # x86_64 or aarch64
    windows: bool
    image: bytes
    pointers: dict[int, int] = field(default_factory=dict)  # from each place to the offset that it holds
    imports: dict[int, str] = field(default_factory=dict)  # from each place to the symbol that it holds
    instructions: dict[int, Instruction] = field(default_factory=dict)

    def backends(self):
        """The offset of each lc_backend, by name. It alone starts with a name, its sizes and a function."""
        count = sum(member.type.cname == "size_t" for _, member in backend_type().fields)
        found = {}
        for place, target in self.pointers.items():
            name = re.match(rb"\w+(?=\0)", self.image[target : target + 32])
            function = place + 8 * (count + 1)
            has_sizes = self.pointers.keys().isdisjoint(range(place + 8, function, 8))
            if name and has_sizes and self.pointers.get(function) in self.instructions:
                sizes = struct.unpack_from(f"<{count}Q", self.image, place + 8)
                if sizes[0] in (1, 2, 4, 8) and all(sizes):
                    found[name[0].decode()] = place
        return found


def read_elf(path):
    with path.open("rb") as file:
        elf = ELFFile(file)
        segments = list(elf.iter_segments("PT_LOAD"))
        image = bytearray(max(segment["p_vaddr"] + segment["p_memsz"] for segment in segments))
        for segment in segments:
            image[segment["p_vaddr"] : segment["p_vaddr"] + segment["p_filesz"]] = segment.data()
        library = Library(
            {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}[elf["e_machine"]], False, bytes(image)
        )
        for section in elf.iter_sections("SHT_RELA"):
            symbols = elf.get_section(section["sh_link"])
            for entry in section.iter_relocations():
                symbol = symbols.get_symbol(entry["r_info_sym"])
                if entry["r_info_sym"] and symbol["st_shndx"] == "SHN_UNDEF":
                    library.imports[entry["r_offset"]] = symbol.name
                else:
                    library.pointers[entry["r_offset"]] = symbol["st_value"] + entry["r_addend"]
    return library, 0


def read_pe(path):
    pe = pefile.PE(data=path.read_bytes())
    base = pe.OPTIONAL_HEADER.ImageBase
    image = bytearray(pe.OPTIONAL_HEADER.SizeOfImage)
    for section in pe.sections:
        data = section.get_data()[: section.Misc_VirtualSize]
        image[section.VirtualAddress : section.VirtualAddress + len(data)] = data
    library = Library({0x8664: "x86_64"}[pe.FILE_HEADER.Machine], True, bytes(image))
    for entry in (entry for block in pe.DIRECTORY_ENTRY_BASERELOC for entry in block.entries if entry.type):
        library.pointers[entry.rva] = struct.unpack_from("<Q", image, entry.rva)[0] - base
    for dll in getattr(pe, "DIRECTORY_ENTRY_IMPORT", ()):
        library.imports |= {entry.address - base: (entry.name or b"").decode() for entry in dll.imports}
    return library, base


def read(path):
    library, base = (read_pe if path.read_bytes().startswith(b"MZ") else read_elf)(path)
    listing = run(f"{library.architecture}-linux-gnu-objdump", "--disassemble", "--insn-width=16", path)
    for address, digits, text in re.findall(r"^ *(\w+):\t([0-9a-f ]+)\t(.*)$", listing, re.MULTILINE):
        offset = int(address, 16) - base
        # A target is shown with a symbol if the library has any before it.
        text = re.sub(
            r"(?<= )(?:(?:0x)?([0-9a-f]+) <.*>|0x([0-9a-f]+))$",
            lambda target: f"@{int(target[1] or target[2], 16) - base}",
            " ".join(text.partition("//")[0].split()),
        )
        code = library.image[offset : offset + len(digits.replace(" ", "")) // 2]
        library.instructions[offset] = Instruction(offset, code, text)
    return library
