import { checks as arrays } from "./arrays.js";
import { checks as geometry } from "./geometry.js";
import { checks as networks } from "./networks.js";
import { checks as searches } from "./searches.js";
import { checks as turns } from "./turns.js";

export const checks = { ...arrays, ...geometry, ...searches, ...networks, ...turns };
