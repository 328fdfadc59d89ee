import assert from "node:assert/strict";
import * as fc from "fast-check";
import { approveComment, parseApproveComment } from "../../src/present/approve_comment.ts";

Deno.test("any names come back from the comment that is written for them", () => {
  const name = fc.string({ unit: fc.constantFrom(..."a é-\"'“”`$\\/;*@\u2028"), minLength: 1 });
  const roundTrip = (names: string[]) => assert.deepEqual(parseApproveComment(approveComment(names)), { names });
  fc.assert(fc.property(fc.array(name, { minLength: 1 }), roundTrip), { seed: 1, numRuns: 500 });
  roundTrip(["--all"]);
  assert.equal(approveComment(["blog/page-1", 'say "hi"']), '/onionskin approve blog/page-1 "say \\"hi\\""');
});

Deno.test("a comment is read as people type it", () => {
  const cases = {
    "/onionskin approve --all": { names: "all" },
    "\n/testivai approve  --all \r\nThanks!": { names: "all" },
    "/onionskin approve home 'step 1' “step 2” user's\nand more": { names: ["home", "step 1", "step 2", "user's"] },
    "/onionskin approve": { malformed: true },
    "/onionskin approve --all home": { malformed: true },
    "/onionskin approve --undo": { malformed: true },
    '/onionskin approve home "step 1': { malformed: true },
    "/onionskin approved": undefined,
    "> /onionskin approve --all": undefined,
    "Do not /onionskin approve --all yet": undefined,
  };
  for (const [body, expected] of Object.entries(cases)) assert.deepEqual(parseApproveComment(body), expected, body);
});
