"""Runs inside LibreOffice, on its own Python. It answers one request after another until its input ends.

A request is a line of JSON that names a file, and the answer is a line too. A workbook's answer holds its cells.
Anything else is written as a PDF beside the file.
"""

import base64
import json
import os
from typing import Any

import uno

PDF_OPTIONS = {
    "UseTaggedPDF": True,
    "ExportNotes": False,
    "ExportNotesPages": False,
    "ExportHiddenSlides": False,
    "ExportFormFields": False,
    "ExportBookmarks": True,
    "ReduceImageResolution": False,
    "Quality": 95,
}
NEVER_EXECUTE = NO_UPDATE = PROPORTIONAL = 0
FIXED, AT_LEAST = 1, 2
#: How often a box's text is made smaller, and the hundredths of a millimetre by which the box may grow instead.
SHRINKINGS, SLACK = 8, 60
#: com.sun.star.sheet.CellFlags: numbers, dates, texts and formulas.
CONTENT = 1 | 2 | 4 | 16
#: The filters that read any bytes at all as text.
PLAIN_FILTERS = ("Text", "Text (encoded)", "Text - txt - csv (StarCalc)")


def serve(*_: Any) -> None:
    with open(0, encoding="utf-8") as requests, open(int(os.environ["ANSWERS"]), "w", encoding="utf-8") as answers:
        print("ready", file=answers, flush=True)
        for line in requests:
            try:
                answer = _convert(**json.loads(line))
            except Exception as error:
                answer = {"error": getattr(error, "Message", "") or repr(error)}
            print(json.dumps(answer), file=answers, flush=True)
    os._exit(0)


def _convert(path: str, password: str | None, filter_name: str | None) -> dict[str, Any]:
    options: dict[str, Any] = {"Hidden": True, "MacroExecutionMode": NEVER_EXECUTE, "UpdateDocMode": NO_UPDATE}
    given = {"Password": password, "FilterName": filter_name}
    # Links count as untrusted, and so are blocked, only where the document is said to come from somewhere.
    options |= {name: value for name, value in given.items() if value} | {"Referer": "private:user"}
    url = uno.systemPathToFileUrl(path)
    document = _service("frame.Desktop").loadComponentFromURL(url, "_blank", 0, _properties(options))
    if document is None:
        return {"error": ""}
    try:
        if any(own.Name == "FilterName" and own.Value in PLAIN_FILTERS for own in document.getArgs()):
            return {"error": ""}
        about = {"metadata": _metadata(document.DocumentProperties)}
        if document.supportsService("com.sun.star.sheet.SpreadsheetDocument"):
            return about | {"sheets": [_sheet(sheet, path) for sheet in document.Sheets if sheet.IsVisible]}
        is_text = document.supportsService("com.sun.star.text.TextDocument")
        if is_text:
            frame = document.CurrentController.Frame
            _service("frame.DispatchHelper").executeDispatch(frame, ".uno:AcceptAllTrackedChanges", "", 0, ())
            if document.Redlines.hasElements():  # they are protected
                document.RedlineDisplayType = 1
            _show_all_text(document)
        data = uno.Any("[]com.sun.star.beans.PropertyValue", _properties(PDF_OPTIONS))
        export = {"FilterName": "writer_pdf_Export" if is_text else "impress_pdf_Export", "FilterData": data}
        document.storeToURL(url + ".pdf", _properties(export))
        return about | {"is_text": is_text}
    finally:
        document.close(True)


def _metadata(own: Any) -> dict[str, str | None]:
    found = {"title": own.Title, "author": own.Author, "subject": own.Subject, "keywords": ", ".join(own.Keywords)}
    for name, t in ("created", own.CreationDate), ("modified", own.ModificationDate):
        found[name] = f"{t.Year:04}-{t.Month:02}-{t.Day:02}T{t.Hours:02}:{t.Minutes:02}:{t.Seconds:02}" * (
            t.Year > 1601
        )
    return {name: value or None for name, value in found.items()}


def _show_all_text(document: Any) -> None:
    """In another typeface than the author's, text may outgrow a row or a box of fixed height, and be cut off."""
    for table in document.TextTables:
        for row in table.Rows:
            if not row.IsAutoHeight:
                row.IsAutoHeight = True
    frames = list(document.TextFrames)
    for shape in document.DrawPage:
        if getattr(shape, "TextBox", False) and (frame := getattr(shape, "TextBoxContent", None)):
            frames.append(frame)
    for frame in [frame for frame in frames if frame.SizeType == FIXED]:
        height, frame.SizeType = frame.Size.Height, AT_LEAST
        for _ in range(SHRINKINGS):
            if frame.LayoutSize.Height <= height + SLACK:
                break
            for paragraph in frame.createEnumeration():
                if paragraph.supportsService("com.sun.star.text.Paragraph"):
                    _shrink(paragraph)


def _shrink(paragraph: Any) -> None:
    """Grown, the box would cover its neighbours."""
    if paragraph.ParaLineSpacing.Mode != PROPORTIONAL:
        paragraph.ParaLineSpacing = uno.createUnoStruct("com.sun.star.style.LineSpacing", Mode=PROPORTIONAL, Height=100)
    sizes = [(part, part.CharHeight, part.CharHeightAsian) for part in (paragraph, *paragraph.createEnumeration())]
    for part, size, asian in sizes:
        part.CharHeight, part.CharHeightAsian = 0.92 * size, 0.92 * asian


def _sheet(sheet: Any, path: str) -> dict[str, Any]:
    cells = []
    for shown in sheet.queryVisibleCells():
        for cell in shown.queryContentCells(CONTENT).Cells:
            if text := cell.String:
                place, rows, columns = cell.CellAddress, 1, 1
                if cell.getIsMerged():
                    (area := sheet.createCursorByRange(cell)).collapseToMergedArea()
                    rows, columns = area.Rows.Count, area.Columns.Count
                cells.append([place.Row, place.Column, rows, columns, text, cell.Type.value == "TEXT"])
    found: dict[str, Any] = {"name": sheet.Name, "cells": cells, "texts": [], "pictures": [], "objects": 0}
    shapes = list(sheet.DrawPage)
    for shape in shapes:
        kind = shape.ShapeType.rpartition(".")[2]
        if not getattr(shape, "Visible", True) or kind == "CaptionShape":  # the second is a cell's comment
            continue
        if kind == "GroupShape":
            shapes.extend(shape)
        elif kind == "OLE2Shape":
            found["objects"] += 1
        elif kind == "GraphicObjectShape" and shape.Graphic and not shape.Graphic.OriginURL:
            found["pictures"].append([_png(shape.Graphic, path + ".png"), shape.Size.Width, shape.Size.Height])
        elif text := getattr(shape, "String", ""):
            found["texts"].append(text)
    return found


def _png(graphic: Any, path: str) -> str:
    target = {"URL": uno.systemPathToFileUrl(path), "MimeType": "image/png"}
    _service("graphic.GraphicProvider").storeGraphic(graphic, _properties(target))
    with open(path, "rb") as file:
        return base64.b64encode(file.read()).decode()


def _service(name: str) -> Any:
    context = uno.getComponentContext()
    return context.ServiceManager.createInstanceWithContext(f"com.sun.star.{name}", context)


def _properties(values: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name=n, Value=v) for n, v in values.items())
