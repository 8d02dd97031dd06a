import io
import zipfile
from xml.sax.saxutils import escape

import PIL.Image

from companion.importing.plan import apply_import, plan_import


def imported(catalogue, data, set_name="Zoo"):
    data = data.encode() if isinstance(data, str) else data
    return apply_import(plan_import(data, "cards", set_name, catalogue), catalogue)


def jpeg(colour, size=(24, 32)):
    file = io.BytesIO()
    PIL.Image.new("RGB", size, colour).save(file, "JPEG")
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(sheets, hidden=()):
    """An .xlsx file from {sheet name: {"A1": value}}."""
    listing, links, members = "", "", {}
    for number, (name, cells) in enumerate(sheets.items(), 1):
        state = "hidden" if name in hidden else "visible"
        listing += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="r{number}"/>'
        links += f'<Relationship Id="r{number}" Type="{_RELATIONS}/worksheet" Target="worksheets/sheet{number}.xml"/>'
        rows = "".join(f"<row>{_cell(place, value)}</row>" for place, value in cells.items())
        members[f"xl/worksheets/sheet{number}.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    root = f'<Relationship Id="r" Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    members["_rels/.rels"] = f"<Relationships>{root}</Relationships>"
    members["xl/workbook.xml"] = f'<workbook xmlns:r="{_RELATIONS}"><sheets>{listing}</sheets></workbook>'
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped(members)


_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'
