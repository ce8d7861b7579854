import { copySelection } from "viewer/copying.js";
import { startDrawing } from "viewer/drawing.js";
import { startFind } from "viewer/find.js";
import { startLayout } from "viewer/layout.js";
import { startPageBox } from "viewer/page_box.js";
import { listFindings, listNotices } from "viewer/panels.js";
import { startPicking } from "viewer/picking.js";

listNotices();
listFindings();
startLayout();
startDrawing();
startPicking();
startFind();
startPageBox();
addEventListener("copy", copySelection);
