import {
  badge, button, card, domainIcon, empty, forgetName, h, iconButton, list, listing, nameDialog, placed, row,
} from "../../kit.js";

export default function () {
  const names = listing("/learned-names", ["search"], ({ items }, reload) =>
    list(
      items.map((one) => entry(one, reload)),
      empty("tag", "No names learned yet", "Add one here, or say “call the desk lamp the reading light”."),
    ),
  );
  const add = button("Teach a name", async () => (await nameDialog({})) && names.reload(), { look: "primary", icon: "plus" });
  return card(
    { title: "Learned names", about: "What your household calls things, besides their names in Home Assistant.", actions: add },
    h("div.toolbar", names.search("Search names and devices")),
    names,
  );
}

function entry({ name, entity_id, device }, reload) {
  const forget = async () => (await forgetName(name, entity_id)) && reload();
  const problem = device ? !device.exposed && "Not exposed" : "No longer in Home Assistant";
  return row({
    icon: domainIcon(entity_id),
    title: name,
    about: [device ? placed(device) : entity_id, " ", problem && badge(problem, "warning")],
    end: iconButton("trash", `Forget ${name}`, forget),
  });
}
