// Refuses the requests of a page that Chrome has no setting against. See confinement.rs.
(() => {
  // After a real press, a page could overwrite the user's clipboard, ask for a passkey in the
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
  // This is the older way to write to the clipboard.
  Document.prototype.execCommand = () => false;

  // Chrome blocks an address that is meant for another program, but it says so on an error page,
  // which would take the place of the game or of its verdict.
  window.navigation?.addEventListener("navigate", (event) => {
    const { url } = /** @type {NavigationRequest} */ (event).destination;
    if (!/^(https?|data|blob|about):/.test(url)) event.preventDefault();
  });
})();
