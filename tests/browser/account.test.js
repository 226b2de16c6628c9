import assert from "node:assert/strict";
import { eventually, PASSWORD } from "./support/game.js";
import { scene } from "./support/scene.js";

const isOut = (player) => player.find("#gate:visible").waitFor();

scene("a new password signs out every other device, and not this one", async ({ game, join, visit }) => {
  const alice = await join("Alice");
  const elsewhere = await visit();
  await elsewhere.signIn("Alice");
  await elsewhere.isIn("Alice");
  const telnet = await game.telnet("Alice", "connect");
  await alice.type(`@password ${PASSWORD}=a-new-secret`);
  await elsewhere.shows("#gate:not([hidden]) #gate-notice", /password was changed/);
  await telnet.sees(/password was changed/);
  await alice.page.reload();
  await alice.isIn("Alice");
  await (await game.telnet("Bob")).do("page Alice=psst", /You page/);
  await alice.sees(/psst/);
  assert.doesNotMatch(telnet.all + (await elsewhere.contents()), /psst/);
});

scene("Sign out ends every tab, and leaves neither name nor room behind", async ({ visit }) => {
  const alice = await visit();
  const own = await alice.newTab();
  await alice.create("Alice", { stay: true });
  await own.signIn("Alice");
  const shared = await alice.newTab();
  for (const tab of [own, shared]) await tab.isIn("Alice");
  await alice.roll("1d20 # my secret");
  await alice.type("scene start my secret");
  await shared.sees(/my secret[^]*my secret/);
  await alice.button("Sign out").click();
  for (const tab of [alice, own, shared]) await isOut(tab);
  for (const tab of [alice, own, shared]) assert.doesNotMatch(await tab.contents(), /Alice|my secret|The Hall/);
});

scene("signing out offline ends the token once the game can be reached", async ({ visit, relay }) => {
  const line = await relay();
  const alice = await visit({ url: line.url });
  await alice.create("Alice", { stay: true });
  const kept = await alice.page.evaluate(() => ({ ...localStorage }));
  const { token } = JSON.parse(Object.values(kept)[0]);
  line.cut();
  await alice.shows("#presence", ["Reconnecting…"]);
  await alice.button("Sign out").click();
  await isOut(alice);
  assert.doesNotMatch(await alice.contents(), new RegExp(`Alice|${token}`));
  line.mend();
  await eventually(async () => assert.equal(await alice.page.evaluate(() => localStorage.length), 0));
  await alice.page.evaluate((items) => Object.assign(localStorage, items), kept);
  await alice.page.reload();
  await alice.shows("#gate-notice", /expired/);
});

scene("an ended token clears the page, and unsent text waits for the same player", async ({ game, join, relay }) => {
  const line = await relay();
  const alice = await join("Alice", { url: line.url });
  const telnet = await game.telnet("Alice", "connect");
  await alice.type("say my secret");
  await alice.sees(/my secret/);
  line.cut();
  await alice.shows("#presence", ["Reconnecting…"]);
  await alice.type(":waits");
  await alice.find("#command").fill(":drafts");
  await telnet.do(`@password ${PASSWORD}=a-new-secret`, /is changed/);
  line.mend();
  await alice.shows("#gate-notice", /expired/);
  assert.doesNotMatch(await alice.contents(), /Alice|my secret|:waits|:drafts/);
  await alice.signIn("Alice", "a-new-secret");
  await alice.button("Send unless it ran").click();
  await telnet.sees(/Alice waits/);
  assert.equal(await alice.find("#command").inputValue(), ":drafts");
});

scene("drops that the game has not noticed cost neither the token nor another connection", async ({ game, visit, relay }) => {
  const line = await relay();
  const telnet = await game.telnet("Alice");
  const alice = await visit({ url: line.url });
  await alice.signIn("Alice");
  for (let drop = 1; drop <= 7; drop++) {
    await alice.isIn("Alice");
    await alice.type(`:counts ${drop}`);
    await alice.sees(new RegExp(`counts ${drop}`));
    await Promise.all([alice.page.waitForEvent("websocket"), line.abandon()]);
  }
  await alice.page.reload();
  await alice.isIn("Alice");
  await telnet.do("say still here", /You say/);
});

scene("a sixth tab closes the first, which can come back, and the token lives", async ({ visit }) => {
  const first = await visit();
  await first.create("Alice", { stay: true });
  let last;
  for (let count = 2; count <= 6; count++) await (last = await first.newTab()).isIn("Alice");
  await first.shows("#outage-text", /too many times/);
  await first.shows("#presence", ["Not connected"]);
  await last.page.reload();
  await last.isIn("Alice");
  await first.button("Reconnect now").click();
  await first.isIn("Alice");
});

scene("Sign out also ends the session that another tab has left behind Back", async ({ game, join }) => {
  const first = await join("Alice");
  await first.type("page me=my secret");
  await first.sees(/my secret/);
  await first.page.goto("about:blank");
  const second = await first.newTab(game.url);
  await second.signIn("Alice");
  await second.isIn("Alice");
  await second.button("Sign out").click();
  await isOut(second);
  await first.page.goBack();
  await isOut(first);
  assert.doesNotMatch(await first.contents(), /my secret/);
});

scene("two players who stay signed in each keep their own tab", async ({ visit }) => {
  const alice = await visit();
  const bob = await alice.newTab();
  await alice.create("Alice", { stay: true });
  const copy = await alice.newTab();
  await copy.isIn("Alice");
  await bob.create("Bob", { stay: true });
  for (const [tab, name] of [[alice, "Alice"], [copy, "Alice"], [bob, "Bob"]]) {
    await tab.page.reload();
    await tab.isIn(name);
  }
  await alice.button("Sign out").click();
  await isOut(alice);
  await alice.page.reload();
  await isOut(alice);
});

scene("a roll from before a rename is still its player's to reveal", async ({ game, join }) => {
  const alice = await join("Alice");
  const bob = await game.wizard("Bob");
  await alice.type("roll #hide 1d20");
  await alice.button("Reveal").waitFor();
  bob.send("@rename Alice=Alys");
  await alice.isIn("Alys");
  await alice.page.reload();
  await alice.isIn("Alys");
  await alice.button("Reveal").click();
  await bob.sees(/reveals a hidden roll/);
  await alice.button("Revealed").waitFor();
});

scene("the page follows a time zone and a new name", async ({ game, join }) => {
  const alice = await join("Alice", { locale: "en-GB", timezoneId: "Europe/London" });
  const bob = await game.wizard("Bob");
  await alice.type("@set timezone=Asia/Tokyo");
  await alice.sees(/Asia\/Tokyo/);
  bob.send("@rename Alice=Alys");
  await alice.isIn("Alys");
  await alice.roll("1d6");
  await alice.find(".pick").waitFor();
  const at = new Date(await alice.find(".result time").getAttribute("datetime"));
  await alice.shows(".result time", [at.toLocaleTimeString("en-GB", { timeStyle: "short", timeZone: "Asia/Tokyo" })]);
});
