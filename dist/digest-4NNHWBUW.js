import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c}from"./chunk-U76P5WRM.js";import"./chunk-7TV5F3PK.js";import"./chunk-YQU643CV.js";import"./chunk-U35YSH54.js";import"./chunk-LFWJUAIJ.js";import"./chunk-RE3GU5PQ.js";import"./chunk-MISP5O3R.js";import"./chunk-SPLPXYLV.js";export{a as DIGEST_FILE,c as readDigest,b as writeDigest};
