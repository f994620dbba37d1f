//! Plays a game on the practice site, in a real browser: `cargo run --example play`.

use lightup_bot::{PlayOptions, Site, play};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let mut options = PlayOptions::new(Site::Practice, "10x10-hard".parse()?);
    options.screenshots = Some("screenshots".into());
    let record = play(&options).await?;
    println!("{}: {}", record.outcome, record.message);
    if let Some(path) = &record.screenshot {
        println!("The screenshot is {}", path.display());
    }
    Ok(())
}
