import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{c as t}from"./chunk-GINWTVV4.js";import"./chunk-MA4BSUOF.js";import{a as o}from"./chunk-7BHHE5MO.js";import"./chunk-5YO5EC5R.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";var m=r=>o(t(r),{kind:"history",history:r});export{m as renderHistoryPage};
