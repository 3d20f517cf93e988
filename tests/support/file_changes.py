"""What happens to files on their way to us."""

HARMLESS = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "trailing blank lines": lambda data: data + b"\n\r\n \n",
    "no final newline": lambda data: data.rstrip(),
}
HARMFUL = {
    "HTML page": lambda data: b"\n<!DOCTYPE html><html><body>Sign in</body></html>",
    "Git LFS pointer": lambda data: b"version https://git-lfs.github.com/spec/v1\nsize 9\n",
    "cut off": lambda data: data[: len(data) // 3].rstrip(),
    "not saved as UTF-8": lambda data: data.decode().encode("utf-16"),
}
