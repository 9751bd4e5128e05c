"""XML as a file's bytes."""

from xml.etree.ElementTree import Element, indent, tostring


def xml_bytes(root: Element) -> bytes:
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"
