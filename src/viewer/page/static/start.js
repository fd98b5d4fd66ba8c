// Starts the page, or says why it cannot. This is no module, because a browser loads none from the disk.
function explain(reason) {
  Object.assign(document.getElementById("notice"), { textContent: reason, hidden: false });
}

if (location.protocol === "file:")
  explain("This map works only from a web server, so open it by its web address and not from the disk.");
else
  import("./page.js").catch((error) => {
    explain("The map could not start. Reload the page, or try a newer browser.");
    throw error;
  });
