// Stops a web page from affecting the user's machine, in the cases that no setting of Chrome
// covers. Chrome runs this script in each new document. The settings are in confinement.rs.
(() => {
  // After a real click, a page could overwrite the user's clipboard, ask for a passkey in the
  // system's own dialog, capture the mouse, or take over the screen.
  /** @type {[object, string][]} */
  const REMOVED = [
    [Navigator.prototype, "clipboard"],
    [Navigator.prototype, "credentials"],
    [Element.prototype, "requestPointerLock"],
    [Element.prototype, "requestFullscreen"],
    [Element.prototype, "webkitRequestFullscreen"],
    [Element.prototype, "webkitRequestFullScreen"],
    [HTMLVideoElement.prototype, "requestPictureInPicture"],
  ];
  for (const [owner, name] of REMOVED) Reflect.deleteProperty(owner, name);
  // `execCommand` is the older way to write to the clipboard.
  Document.prototype.execCommand = () => false;

  // Cancel a navigation to an address that is meant for another program, such as `mailto:`. Chrome
  // would block it too, but with an error page that replaces the page that the bot is using.
  window.navigation?.addEventListener("navigate", (event) => {
    const { url } = /** @type {NavigationRequest} */ (event).destination;
    if (!/^(https?|data|blob|about):/.test(url)) event.preventDefault();
  });
})();
